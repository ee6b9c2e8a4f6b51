// The lines that set a test up and steer it.
#include <gtest/gtest.h>

#include "fixture_games.hpp"
#include "replay/runs.hpp"
#include "workspace.hpp"

namespace retap::test {
namespace {

TEST(Settings, AboveTheFirstTestAreSharedAndBelowItAreNot) {
  expect_outcome(Workspace().test(R"(
    bindings bindings.toml
    rates 30hz
    test polls
      sampler polled
      phases 2
      at 105ms tap pad.a for 7ms
      expect no action:jump
    test "does not"
      at 105ms tap pad.a for 7ms
      expect once action:jump in frame 4)"),
                 0, "2 tests in 3 runs: 2 passed");
}

TEST(Settings, PathsStartAtTheFileThatHoldsThem) {
  const Workspace work;
  work.write("shared/all.inc", "bindings ../bindings.toml\ninclude \"two rates.retap\"");
  work.write("shared/two rates.retap", "rates 30hz 60hz");
  work.write("deep/er/input.txt", "at 1ms tap pad.a");
  work.write(
      "deep/er/b.retap",
      "include ../../shared/all.inc\ntest t\nat 0ms play input.txt\nexpect once action:jump");
  expect_outcome(work.shell("retap test ."), 0, "1 test in 2 runs");
  expect_outcome(work.shell("cd deep && retap test er/b.retap"), 0, "1 test in 2 runs");
}

TEST(Settings, TheCommandLineReplacesTheScripts) {
  const Workspace work;
  const std::string script =
      "game tally\nset coyote 0ms\ntest t\nat 0ms press key.d\n"
      "at 550ms tap key.space\nexpect once state:jumping";
  expect_outcome(work.test(script, "--game platformer"), 1);
  expect_outcome(work.test(script, "--game platformer --set coyote=80ms"), 0);
}

TEST(TimedLines, DoWhatTheySay) {
  const Workspace work;
  work.write("input.txt", "at 100ms tap pad.a\nat 300ms tap pad.a\nat 500ms tap pad.a");
  work.expect_all(
      0, kTestHead + "rates 30hz 144hz\nphases 2\n",
      {{"at 105ms tap pad.b\nat +20ms tap pad.a\nexpect once action:jump at 125ms"},
       {"at 305ms release pad.a\nat 105ms press pad.a\nexpect once action:jump.end at 305ms"},
       {"at 7:12.5 tap pad.a\nrates 2hz\nexpect once action:jump at 432.5s"},
       {"at 5ms tag grounded\nat 5ms tap pad.a\nat 5ms disable jump\n"
        "expect once action:jump.cancel at 5ms"},
       {"at 5ms tap pad2.a\nexpect once action:jump@2\nexpect once action:jump.end@2"},
       {"at 5ms plug pad\nat 9ms battery pad 3\nat 20ms unplug pad\n"
        "expect order device:pad.plug device:pad.battery_low device:pad.unplug"},
       {"at 5ms push menu\nat 9ms tap pad.a\nat 99ms pop menu\nat 105ms tap pad.a\n"
        "expect once drop:jump because shadowed\nexpect once action:jump at 105ms"},
       {"at 5ms rebind jump pad.a to key.j\nat 9ms tap key.j\nexpect once action:jump"},
       {"at 1s play input.txt\nexpect count action:jump == 3\nexpect once action:jump at 1.1s"},
       {"at 1s play input.txt from 200ms to 400ms\nexpect once action:jump\n"
        "expect once action:jump at 1.1s"},
       {"at 0s play input.txt\nat 100ms play input.txt\nat 900ms tap pad.a\n"
        "expect count action:jump == 7"}});
}

TEST(Wait, AnchorsLaterLinesToAnEvent) {
  Workspace().expect_all(
      0, "game platformer\nrates 30hz 144hz\nphases 3\ntest t\nat 105ms tap pad.a\n",
      {{"wait state:grounded within 1s as landed\nat landed+105ms tap pad.a\n"
        "expect once action:jump at landed+105ms\nexpect once action:jump before landed"},
       {"wait state:grounded within 1s as landed\nat +20ms tap pad.a\nat +1s tap pad.a\n"
        "expect once input:pad.a at landed+1020ms\nexpect count state:grounded == 3"},
       {"wait state:grounded within 1s as one\nat one tap pad.a\n"
        "wait state:grounded within 1s as two\nexpect value player.y == 0 always after two"},
       {"wait action:jump within 0ms as now\nexpect once action:jump at now"}});
}

TEST(Wait, KeepsTheRunGoingAndFailsIfTheEventDoesNotCome) {
  const Workspace work;
  const std::string head = kTestHead + "at 100ms press pad.x\n";
  work.expect_all(0, head, {{"wait action:charge within 200ms as c\nexpect no action:jump"}});
  work.expect_all(
      1, head,
      {{"wait action:charge within 199ms as c\nexpect no action:jump", "none by 299ms"},
       {"wait action:jump within 9s as j\nexpect no action:jump", "none by 9.1s"},
       {"run 1s\nwait action:jump within 9s as j\nexpect no action:jump", "none by the run's end"},
       {"at 1s tap pad.b\nwait action:dodge within 1s as d\nexpect no action:jump",
        "there was drop:dodge because expired"},
       {"wait action:charge within 1s as a\nwait action:charge within 1s as b\nexpect no "
        "action:jump",
        "a.retap:5: wait"}});
}

TEST(Require, UnmetMakesTheTestInconclusive) {
  const Workspace work;
  const std::string head = kTestHead + "at 105ms tap pad.a for 7ms\n";
  work.expect_all(0, head, {{"require once action:jump\nexpect no action:dodge"}});
  work.expect_all(1, head,
                  {{"require once action:jump\nexpect once action:dodge", "1 failed"},
                   {"require once action:dodge\nexpect no action:dodge", "1 inconclusive"},
                   {"require once action:dodge\nexpect no action:jump", "1 inconclusive"},
                   {"rates 30hz 30hz/polled\nrequire once action:jump\nexpect no action:dodge",
                    "1 inconclusive"}});
}

TEST(Xfail, PassesOnlyWhileTheBugIsThere) {
  const Workspace work;
  const std::string head = kTestHead + "xfail \"lost tap\"\nat 105ms tap pad.a for 7ms\n";
  work.expect_all(0, head,
                  {{"expect no action:jump", "xfail a.retap:2  t  (lost tap)"},
                   {"rates 30hz 30hz/polled\nexpect once action:jump", "1 xfail"}});
  work.expect_all(1, head,
                  {{"expect once action:jump", "if the bug is fixed, remove this line"},
                   {"require once action:dodge\nexpect no action:jump", "1 inconclusive"}});
  expect_outcome(work.test(head + "rates 30hz 30hz/polled\nexpect once action:jump", "--rate 30hz"),
                 0);
}

TEST(Gaps, MakeATestInconclusiveUnlessAllowed) {
  const Workspace work;
  work.write("gap.txt", "at 100ms tap pad.a\nat 300ms gap pad\nat 500ms tap pad.a");
  work.expect_all(1, kTestHead,
                  {{"at 0s play gap.txt\nexpect count action:jump == 2", "a gap at 300ms"},
                   {"at 0s play gap.txt\nexpect no action:jump", "1 inconclusive"}});
  work.expect_all(0, kTestHead,
                  {{"allow gaps\nat 0s play gap.txt\nexpect once device:gap"},
                   {"at 0s play gap.txt to 200ms\nexpect once action:jump"},
                   {"at 0s play gap.txt from 400ms\nexpect once action:jump"},
                   {"at 0s play gap.txt\nrun 200ms\nexpect once action:jump"}});
}

/// The platformer, with a checkpoint every 10s. The hero walks 1.2 m and jumps at 5s, 21s and 27s.
class RestoreLine : public testing::Test {
 protected:
  RestoreLine() {
    const Games games{{"platformer", [](GameSetup setup) {
                         setup.live = false;  // no window
                         return fixtures::games().at("platformer")(setup);
                       }}};
    record_synthetic_play(
        "at 1s tap key.d for 200ms\nat 5s tap pad.a\nat 21s tap pad.a\nat 27s tap pad.a",
        with_game(games), {.duration = 30s}, work.path("play.take"));
    work.write("input.txt", "at 1s tap pad.a");
  }

  Workspace work;
  const std::string head = "game platformer\nrates 30hz 144hz\ntest t\nrestore play.take at 25s\n";
};

TEST_F(RestoreLine, StartsFromTheLastCheckpoint) {
  work.expect_all(0, head,
                  {{"expect count state:jumping == 2\nexpect value player.x == 1.2 +- 0.03 at end"},
                   {"rates recorded\nexpect count state:jumping == 2"},
                   {"at 0s play play.take\nexpect count state:jumping == 2"},
                   {"at 25s play play.take from 25s\nexpect count state:jumping == 2"},
                   {"at +500ms tap key.space\nrun 29s\nexpect once action:jump at 25.5s\n"
                    "expect once action:jump after 25s"},
                   {"at 25s play input.txt\nexpect once action:jump at 26s"},
                   {"at 25s play play.take from 25s\nwait state:jumping within 5s as up\n"
                    "expect once action:jump after 25s"}});
}

TEST_F(RestoreLine, RefusesWhatIsTimedBeforeIt) {
  work.expect_all(2, head + "expect no state:falling\n",
                  {{"at 1s tap pad.a", "a.retap:6: 1s is before the restore at 25s"},
                   {"at 24999ms untag grounded", "a.retap:6: 24.999s is before the restore"},
                   {"at 0s play input.txt", "a.retap:6: 0ms is before the restore"},
                   {"at 1s play play.take", "a.retap:6: 1s is before the restore"},
                   {"run 1s", "a.retap:4: 25s is after the run's end"},
                   {"restore none.take at 1s", "a.retap:6: none.take: "}});
  work.expect_all(1, head,
                  {{"expect no state:jumping at 5s", "it starts from a checkpoint"},
                   {"expect no state:jumping in frame 3", "there is no such frame"}});
}

TEST(Flow, ACutKeepsTheContextsThatActionsEntered) {
  const Workspace work;
  work.write("car.toml", R"(start = ["on_foot", "hud"]
context.on_foot.on = { enter = "driving" }
context.driving.on = { leave = "on_foot" }
bind = [{ action = "enter", control = "pad.y", context = "on_foot" },
        { action = "leave", control = "pad.y", context = "driving" },
        { action = "jump", control = "pad.a", context = "on_foot" },
        { action = "gas", control = "pad.a", context = "driving" }])");
  work.write("drive.txt", R"(at 1s tap pad.y for 500ms
at 2s tap pad.a for 500ms
at 3s tap pad.y for 500ms
at 4s tap pad.a for 500ms
at 5s tap pad2.y
at 6s tap pad2.a
at 7s tap pad.a)");
  struct Case {
    const char* from;
    int gas;
    int jumps;
  };
  for (const auto& [from, gas, jumps] :
       {Case{"1.2s", 1, 2}, Case{"1.8s", 1, 2}, Case{"2.2s", 1, 2}, Case{"2.8s", 0, 2},
        Case{"3.2s", 0, 2}, Case{"4.2s", 0, 2}, Case{"5.5s", 0, 1}}) {
    SCOPED_TRACE(from);
    expect_outcome(work.test(std::string("bindings car.toml\ntest t\nat 0s play drive.txt from ") +
                             from + "\nexpect count action:gas == " + std::to_string(gas) +
                             "\nexpect count action:jump == " + std::to_string(jumps) +
                             "\nexpect once action:gas@2\n"),
                   0);
  }
}

}  // namespace
}  // namespace retap::test
