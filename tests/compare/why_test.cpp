#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/scratch.hpp"

namespace retap::test {
namespace {

constexpr const char* kWhyBindings = R"(
action.jump = { requires = ["grounded"], buffer = "100ms", aftertouch = "80ms" }
bind = [{ action = "jump", control = "pad.a" },
        { action = "guard", chord = ["pad.x", "pad.y"] },
        { action = "charge", control = "pad.b", hold = "300ms" },
        { action = "flick", control = "pad.start", tap = "100ms" },
        { action = "dash", sequence = ["pad.dpup", "pad.dpleft"], gap = "200ms" },
        { action = "roll", control = "pad.rstick:left" },
        { action = "aim", control = "pad.lefttrigger", filters = [{ kind = "scale", by = 0.7 }] },
        { action = "fire", control = "pad.righttrigger", hold = "300ms" }]
)";

Outcome ask(const std::string& input, const std::string& words) {
  const Scratch scratch;
  scratch.write("input.txt", input);
  scratch.write("b.toml", kWhyBindings);
  return scratch.shell("retap why input.txt " + words);
}

TEST(Why, GivesTheNearestMissInNumbers) {
  struct Miss {
    std::string input;
    std::string event;
    std::string words;
  };
  for (const Miss& miss : std::vector<Miss>{
           {"at 1s tap pad.a\nat 1112ms command \"tag grounded\"", "action:jump",
            "pad.a was pressed 12.1 ms too early for the buffer"},
           {"at 0ms command \"tag grounded\"\nat 900ms command \"untag grounded\"\nat 1s tap pad.a",
            "action:jump", "pad.a was pressed 20.1 ms too late for the aftertouch"},
           {"at 1s tap pad.x for 200ms\nat 1070ms tap pad.y for 200ms", "action:guard",
            "20.1 ms too early for the chord's 50ms window"},
           {"at 1s tap pad.b for 250ms", "action:charge",
            "released 50 ms too soon for the hold of 300ms"},
           {"at 1s tap pad.start for 130ms", "action:flick",
            "held 30.1 ms too long for a tap of under 100ms"},
           {"at 1s tap pad.dpup\nat 1230ms tap pad.dpleft", "action:dash",
            "30.1 ms too early for the sequence"},
           {"at 1s move pad.righttrigger to 1 over 20ms\nat 1200ms move pad.righttrigger to 0",
            "action:fire", "released 110 ms too soon"},
           {"at 1s tap pad.a", "action:jump", "jump requires grounded"},
           {"at 100ms tap pad.start for 900ms", "action:flick", "input:pad.start.up"},
           {"at 1s press pad.b\nat 1100ms unplug pad", "action:charge",
            "pad was unplugged at 1.1s"},
           {"at 1s tap pad.b for 1s\nat 1100ms blur", "action:charge", "lost focus at 1.1s"},
           {"at 500ms blur\nat 1s tap pad.start", "action:flick", "lost focus at 500ms"},
           {"at 1s tap pad.dpup\nat 1050ms tap pad.back\nat 1100ms tap pad.dpleft", "action:dash",
            "pad.back at 1.05s came between"},
           {"at 1s tap pad.b\nat 3s tap pad.a", "action:jump", "the nearest is pad.a at 3s"}}) {
    const Outcome outcome = ask(miss.input, miss.event + " --at 1s --bindings b.toml");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, testing::HasSubstr(miss.event + " did not come"));
    EXPECT_THAT(outcome.out, testing::HasSubstr(miss.words));
  }
}

TEST(Why, NamesNoCauseWhoseRemovalLeavesTheEventMissing) {
  for (const char* innocent : {"at 0s tap pad2.b\nat 1100ms unplug pad2", "at 1200ms blur",
                               "at 1100ms move pad.righttrigger to 0.3"}) {
    EXPECT_THAT(ask(std::string("at 1s tap pad.b for 250ms\n") + innocent,
                    "action:charge --at 1s --bindings b.toml")
                    .out,
                testing::Not(testing::ContainsRegex("unplugged|focus|went only")));
  }
  EXPECT_THAT(ask("at 0s tap pad2.b\nat 1s press pad.b\nat 1050ms unplug pad2\nat 1100ms blur",
                  "action:charge --at 1s --bindings b.toml")
                  .out,
              testing::AllOf(testing::HasSubstr("lost focus at 1.1s"),
                             testing::Not(testing::HasSubstr("unplugged"))));
}

TEST(Why, SaysThatAnAnalogControlStoppedShort) {
  const auto answer = [](const std::string& input, const std::string& event) {
    return ask(input, event + " --at 1s --bindings b.toml").out;
  };
  const std::string light = "at 1s move pad.righttrigger to 0.4";
  for (const char* event : {"action:fire", "input:pad.righttrigger"}) {
    EXPECT_THAT(answer(light, event),
                testing::HasSubstr("pad.righttrigger went only to 0.4, at 1s, and presses at 0.5"));
  }
  EXPECT_THAT(answer("at 0s move pad.rstick to -0.3 0", "action:roll"),
              testing::HasSubstr("pad.rstick:left went only to 0.3"));
  EXPECT_THAT(
      answer("at 1s move pad.lefttrigger to 0.6", "action:aim"),
      testing::HasSubstr("went only to 0.6, at 1s, and presses where its filters give 0.5"));
  for (const auto& [input, event] : {std::pair(light.c_str(), "action:jump"),
                                     std::pair("at 1s move pad.rstick to 0 0.3", "action:roll"),
                                     std::pair("at 1s tap pad.righttrigger", "action:fire")}) {
    EXPECT_THAT(answer(input, event),
                testing::AllOf(testing::HasSubstr("did not come"),
                               testing::Not(testing::HasSubstr("went only"))));
  }
}

TEST(Why, GivesTheChainOfCauses) {
  const auto answer = nlohmann::json::parse(
      ask("at 105ms tap pad.a", "present:jump --at 100ms --game platformer --json").out);
  EXPECT_EQ(answer["came"], true);
  std::vector<std::string> stages;
  for (const auto& event : answer["events"]) stages.push_back(event["stage"]);
  EXPECT_THAT(stages,
              testing::ElementsAre("input", "action", "state", "anim", "physics", "present"));
}

TEST(Why, ANearerPressThatMissedOutweighsAnEarlierJump) {
  const Outcome outcome =
      ask("at 100ms tap pad.a\nat 500ms tap pad.a", "state:jumping --at 450ms --game platformer");
  EXPECT_THAT(outcome.out, testing::HasSubstr("too early for the buffer"));
}

TEST(Why, ATapBetweenFramesWasTooShort) {
  const Outcome outcome =
      ask("at 110ms tap pad.a for 20ms",
          "state:jumping --at 110ms --game platformer --set bug=eaten_press --rate 30hz");
  EXPECT_THAT(outcome.out,
              testing::HasSubstr("released 3.4 ms too soon for a frame to see it down"));
}

TEST(Why, RefusesAnUnknownEventAndATimeAfterTheEnd) {
  const Outcome unknown = ask("at 1s tap pad.a", "action:jmup --at 1s --bindings b.toml");
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, testing::HasSubstr("action:jump"));
  EXPECT_EQ(ask("at 1s tap pad.a", "action:jump --at 1:00 --bindings b.toml").status, 2);
}

}  // namespace
}  // namespace retap::test
