#include "takes.hpp"
#include "text/step_player.hpp"

namespace retap::test {
namespace {

InputStep step_from(std::string_view line) { return parse_input_step(split_words(line)).value(); }

Lines drain(StepPlayer& player) {
  Lines lines;
  for (; player.peek() != nullptr; player.pop()) lines.push_back(describe(*player.peek()));
  return lines;
}

Lines played(std::initializer_list<std::pair<Micros, const char*>> steps) {
  StepPlayer player;
  for (const auto& [time, line] : steps) player.add(time, step_from(line));
  return drain(player);
}

TEST(InputStep, ComesBackFromItsText) {
  for (const char* line :
       {"press pad2.a", "release pad.lstick:down", "tap key.w for 10ms", "repeat key.w",
        "move pad.lstick to 0.5 -1 over 20ms", "move mouse.move by 5000 -0.5", "plug joy2",
        "unplug pad", "battery pad 15", "blur", "focus"}) {
    EXPECT_EQ(format_input_step(step_from(line)), line);
  }
  EXPECT_EQ(format_input_step(step_from("TAP Pad.A")), "tap pad.a for 50ms");
  EXPECT_EQ(format_input_step(step_from("move mouse.wheel by 2")), "move mouse.wheel by 0 2");
  EXPECT_EQ(parse_input_step(split_words("push menu")), std::nullopt);
}

TEST(InputStep, AMistakeIsNamed) {
  for (const auto& [line, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"press", R"(expected a control such as pad.a after "press")"},
           {"press pad.strat", R"(did you mean "pad.start")"},
           {"press pad.lstick", "pad.lstick is no button"},
           {"press pad.a now", R"(expected the end of the line after "pad.a", not "now")"},
           {"tap pad.a for 10", "expected a time"},
           {"repeat pad.leftx", "cannot repeat"},
           {"move pad.a to 1", "pad.a is a button"},
           {"move pad.lstick to 1", "has 2 axes"},
           {"move pad.leftx to 1.5", "a number from -1 to 1"},
           {"move pad.lefttrigger to -0.1", "a number from 0 to 1"},
           {"move mouse.move to 1 1", R"(expected "by")"},
           {"plug pad17", "expected a device"},
           {"battery pad 101", "from 0 to 100"}}) {
    EXPECT_THAT(error_of([text = line] { step_from(text); }), HasSubstr(cause));
  }
}

TEST(StepPlayer, AMoveGoesFromWhereTheAxisIsToExactlyItsTarget) {
  EXPECT_THAT(played({{1ms, "move pad.leftx to 1 over 2.5ms"}, {0ms, "move pad.leftx to 0.5"}}),
              ElementsAre("0 pad.leftx 0.5", "2ms pad.leftx 0.7", "3ms pad.leftx 0.9",
                          "3.5ms pad.leftx 1"));
}

TEST(StepPlayer, ALaterMoveTakesOverItsOwnAxis) {
  EXPECT_THAT(
      played({{0ms, "move pad.lstick to 1 1 over 2ms"}, {1500us, "move pad.leftx to 0 over 2ms"}}),
      ElementsAre("1ms pad.leftx 0.5", "1ms pad.lefty 0.5", "2ms pad.lefty 1",
                  "2.5ms pad.leftx 0.25", "3.5ms pad.leftx 0"));
}

TEST(StepPlayer, AStepMayComeBeforeASampleThatWasOnlyPeeked) {
  StepPlayer player;
  player.add(10ms, step_from("move pad.leftx to 1 over 2ms"));
  EXPECT_EQ(describe(*player.peek()), "11ms pad.leftx 0.5");
  player.add(5ms, step_from("move pad.leftx to -1"));
  EXPECT_THAT(drain(player),
              ElementsAre("5ms pad.leftx -1", "11ms pad.leftx 0", "12ms pad.leftx 1"));
}

TEST(StepPlayer, OneInstantKeepsTheOrderOfItsSteps) {
  EXPECT_THAT(
      played(
          {{0ms, "tap pad.a for 5ms"}, {5ms, "tap pad.b for 0ms"}, {5ms, "tap pad.lefttrigger"}}),
      ElementsAre("0 pad.a 1", "5ms pad.a 0", "5ms pad.b 1", "5ms pad.b 0", "5ms pad.lefttrigger 1",
                  "55ms pad.lefttrigger 0"));
}

TEST(StepPlayer, AStickRollsFromSectorToSector) {
  EXPECT_THAT(played({{0ms, "press pad.lstick:down"},
                      {1ms, "tap pad.lstick:down_right for 5ms"},
                      {2ms, "release pad.lstick:down"}}),
              ElementsAre("0 pad.leftx 0", "0 pad.lefty -1", "1ms pad.leftx 0.707107",
                          "1ms pad.lefty -0.707107", "6ms pad.leftx 0", "6ms pad.lefty 0"));
}

}  // namespace
}  // namespace retap::test
