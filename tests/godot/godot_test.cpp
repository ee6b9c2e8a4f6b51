#include <gmock/gmock.h>

#include <csignal>

#include "support/places.hpp"
#include "support/xvfb.hpp"

namespace retap::test {
namespace {

using testing::HasSubstr;

std::string godot(const std::string& program, const std::string& project,
                  const std::string& flags = "--fixed-fps 1000000") {
  return " --game " +
         shell_word("run:" + program + " --path \"" + source_path(project) + "\" " + flags);
}

Outcome test_example(const std::string& flags) {
  return Scratch().shell("retap test -j 2 " + shell_word(source_path("fixtures/godot/jump.retap")) +
                         flags);
}

TEST(Godot, TheExamplesScriptCatchesThePlantedBug) {
  const Outcome outcome = test_example(
      " --filter tap" + godot("godot3-server", "fixtures/godot", "--fixed-fps 1000000 --with-bug"));
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_THAT(outcome.out, testing::ContainsRegex("fails at +144hz"));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("passes at +30hz, 60hz"));
}

TEST(Godot, TheExamplePassesOnceItIsFixed) {
  const Outcome outcome = test_example("");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST(Godot, TimeAndInputReachTheGameAsInGodotItself) {
  const Outcome outcome =
      Scratch().retap({"test", "-j", "2", source_path("tests/godot/probe/probe.retap")});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST(Godot, RunningByTheWallClockIsRefused) {
  const Outcome outcome =
      test_example(" --filter tap" + godot("godot3-server", "fixtures/godot", ""));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("start Godot with --fixed-fps 1000000"));
}

TEST(Godot, AWatchOfNothingIsRefused) {
  for (const std::string word : {"position", "jumped"}) {
    const Outcome outcome = Scratch().shell(
        "cp -rL " + shell_word(source_path("fixtures/godot")) + " game && sed -i s/:" + word +
        "/:wrong/ game/project.godot && retap test game --filter tap");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::ContainsRegex("Main/Player:wrong.*has no such"));
  }
}

TEST(Godot, TheAddOnDoesNothingWithoutRetap) {
  const Outcome outcome = Scratch().shell("HOME=$PWD godot3-server --quit --path " +
                                          shell_word(source_path("tests/godot/probe")));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out + outcome.err, testing::Not(HasSubstr("res://")));
}

struct GodotPlay {
  const char* project;
  const char* title;
  const char* moves;
  const char* last_event;
};

class LiveGodot : public testing::TestWithParam<GodotPlay> {};

TEST_P(LiveGodot, APlayInAWindowReplaysWithoutOne) {
  const GodotPlay& play = GetParam();
  const Xvfb display;
  const Scratch scratch;
  Process recorder(
      scratch, display.on_display("retap record -o a.take --json" + godot("godot3", play.project)));
  ASSERT_TRUE(recorder.says(R"("frame":0)")) << recorder.err();
  display.xdotool(std::string("search --sync --name ") + play.title + " windowfocus --sync");
  display.xdotool(play.moves);
  ASSERT_TRUE(recorder.says(play.last_event)) << recorder.out() << recorder.err();
  const Outcome played = recorder.end_with(SIGINT);
  ASSERT_EQ(played.status, 0) << played.err;

  const Outcome replayed = scratch.shell("retap replay a.take --rate recorded --json" +
                                         godot("godot3-server", play.project));
  EXPECT_EQ(replayed.status, 0);
  EXPECT_THAT(replayed.err, HasSubstr("frames match the recorded play"));
  EXPECT_THAT(replayed.out, HasSubstr(play.last_event));
}

INSTANTIATE_TEST_SUITE_P(
    Projects, LiveGodot,
    testing::Values(GodotPlay{"fixtures/godot", "Runner", "keydown d sleep 0.2 key space keyup d",
                              R"("name":"landed")"},
                    GodotPlay{"tests/godot/probe", "Probe",
                              "mousemove 300 200 click 1 keydown space key l sleep 0.5 keyup space "
                              "key z",
                              R"("typed","name":"z")"}),
    [](const auto& play) { return play.param.title; });

}  // namespace
}  // namespace retap::test
