// Nothing passes by being empty.
#include <gtest/gtest.h>

#include "workspace.hpp"

namespace retap::test {
namespace {

const std::string kOneJump = kTestHead + "at 105ms tap pad.a\n";

TEST(EmptyPass, AScriptNeedsATestAndATestAnExpectation) {
  Workspace().expect_all(
      2, "",
      {{"", "a.retap:1: the script has no test"},
       {"# soon\nrates 30hz\n", "a.retap:1: the script has no test"},
       {"test t\nat 1ms tap pad.a", "a.retap:1: the test \"t\" has no expectation"},
       {"test a\nexpect no input:pad.a\ntest b\nxfail \"later\"",
        "a.retap:3: the test \"b\" has no expectation"}});
}

TEST(EmptyPass, AChoiceOfNoTestIsRefused) {
  const Workspace work;
  const std::string script = "rates 30hz 60hz\ntest jumps\non 60hz expect no input:pad.a";
  expect_outcome(work.test(script, "--filter jmups"), 2,
                 "selects no test; did you mean \"jumps\"?");
  expect_outcome(work.test(script, "--filter jumps --filter runs"), 2, "\"runs\" selects no test");
  expect_outcome(work.test(script, "--rate 90hz"), 2, "no test is run at the chosen rates");
  expect_outcome(work.test(script, "--rate 30hz"), 2, "no expectation of this test can be checked");
  expect_outcome(work.shell("retap test a.retap:1"), 2, "a.retap:1: this line is in no test");
  expect_outcome(work.shell("mkdir none && retap test none"), 2, "holds no script");
}

TEST(EmptyPass, WhatCannotBeCheckedIsAnError) {
  Workspace().expect_all(
      2, kOneJump,
      {{"expect same action:jump", "a.retap:4: \"same\" has nothing to compare"},
       {"expect same value move.x at end", "a.retap:4: \"same\" has nothing to compare"},
       {"rates 30hz 60hz\non 30hz expect same action:jump", "a.retap:5: \"same\" has nothing"},
       {"rates 60hz 60hz/timed\nexpect same action:jump",
        "a.retap:4: the rate 60hz is named twice"},
       {"on 30hz expect once action:jump", "a.retap:4: the test is not run at 30hz"},
       {"on 60hz/polled expect once action:jump", "a.retap:4: the test is not run at 60hz/polled"},
       {"expect no action:jump between 1s and 1s", "a.retap:4: no time falls in this period"},
       {"expect no action:jump before 0ms", "a.retap:4: no time falls in this period"},
       {"expect order action:jump", "a.retap:4: an order needs at least two events"},
       {"expect order action:jump action:jump", "a.retap:4: action:jump is named twice"}});
}

TEST(EmptyPass, ATimeAfterTheEndIsRefused) {
  const Workspace work;
  work.expect_all(
      0, kOneJump,
      {{"expect value move.x == 0 at 1155ms"}, {"run 2s\nexpect no action:jump at 2s"}});
  work.expect_all(
      2, kOneJump,
      {{"expect value move.x == 0 at 1156ms", "a.retap:4: 1.156s is after the run's end at 1.155s"},
       {"run 1s\nexpect no action:jump after 2s", "a.retap:5: 2s is after the run's end"},
       {"run 1s\nexpect once action:jump before 2s", "a.retap:5: 2s is after the run's end"},
       {"run 1s\nexpect value move.x == 0 always between 0s and 2s", "a.retap:5: 2s is after"},
       {"run 100ms\nexpect no action:jump", "a.retap:3: 105ms is after the run's end"}});
}

TEST(EmptyPass, WhatOnlyARunShowsToBeEmptyFails) {
  const Workspace work;
  work.write("input.txt", "at 1ms tap pad.a");
  work.expect_all(
      1, kOneJump,
      {{"expect latency input:pad.b -> action:dodge < 1s", "no input:pad.b at all"},
       {"expect latency input:pad.a -> action:dodge < 1s", "no pair: 1 of 1"},
       {"at 1ms tap pad.y\nexpect latency input:pad.y -> action:jump p95 < 1s", "no pair"},
       {"expect each input:pad.b -> action:dodge within 1s", "no input:pad.b at all"},
       {"phases 2\nexpect same action:dodge", "nothing to compare"},
       {"expect no action:jump in frame 999", "there is no such frame"},
       {"expect value move.x == 0 at step 1", "the game ran no fixed step"},
       {"expect value move.x == 0 always between 1ms and 2ms", "no frame falls in that period"},
       {"at 0ms play input.txt\nexpect no action:jump after 9s", "after the run's end"},
       {"wait action:jump within 1s as up\nexpect no action:jump after up+9s",
        "after the run's end"},
       {"wait action:jump within 1s as up\nat up+1s tap pad.b\nrun 1s\nexpect no action:dodge",
        "after the run's end"},
       {"declare score\nexpect value score == 0 always", "not reported"},
       {"declare score\nexpect value score == 0 total", "not yet reported"},
       {"declare score\nphases 2\nexpect same value score at end", "not yet reported"}});
  work.expect_all(1, "game platformer\ntest t\n",
                  {{"expect value player.y == 0 at step 999", "the run ended after step 240"}});
  work.expect_all(1, "test t\n", {{"expect snapshot", "the trace is empty"}});
}

TEST(EmptyPass, AnUnknownNameIsRefusedWithTheNearest) {
  const Workspace work;
  work.expect_all(
      2, kOneJump,
      {{"expect no action:jmup",
        R"(a.retap:4: unknown event "action:jmup"; did you mean "action:jump"?)"},
       {"expect no action:jump.ned", "did you mean \"action:jump.end\"?"},
       {"expect no acton:jump", "did you mean \"action:jump\"?"},
       {"expect no action:jump@0", "unknown event"},
       {"expect no input:pad.strat", "did you mean \"input:pad.start\"?"},
       {"expect no drop:dogde", "did you mean \"drop:dodge\"?"},
       {"expect no device:pad.unplugged", "did you mean \"device:pad.unplug\"?"},
       {"expect no drop:dodge because expird", "did you mean \"expired\"?"},
       {"expect no action:move", "that action is an axis"},
       {"expect value jump == 0 always", "that action is a button"},
       {"expect no state:jumping", "the test has no game"},
       {"expect no print:\"hello\"", "unknown event"},
       {"expect value move.z == 0 always", "unknown value \"move.z\"; did you mean"},
       {"wait action:jmup within 1s as up\nexpect no action:dodge", "a.retap:4: unknown event"},
       {"require once action:jmup", "a.retap:4: unknown event"},
       {"xfail \"a bug\"\nexpect once action:jmup", "a.retap:5: unknown event"}});
  work.expect_all(2, "test t\n",
                  {{"game platformer\nexpect no state:jumpin", "did you mean \"state:jumping\"?"},
                   {"game tally\nexpect no state:hit", "if it is right, \"declare\" it"},
                   {"game tally\nexpect no drop:hit because tired", "unknown reason"}});
}

TEST(EmptyPass, ANameIsKnownIfDeclaredOrIfItOccursInAnyRun) {
  const Workspace work;
  work.expect_all(0, "test t\n",
                  {{"expect no input:joy2.button7.up"},
                   {"game platformer\nexpect no state:falling"},
                   {"game tally\ndeclare state:hit tired\nexpect no state:hit\n"
                    "expect no drop:hit because tired"}});
  const std::string script = "game tally\nrates 60hz 30hz\ntest t\non 60hz expect no state:slow";
  expect_outcome(work.test(script), 0);
  expect_outcome(work.test(script, "--rate 60hz"), 0);
}

TEST(EmptyPass, APressThatNoEventCouldShowIsRefused) {
  const Workspace work;
  work.write("input.txt", "at 1ms tap pad.lstick:left");
  work.write("sector.toml", "[[bind]]\naction = 'dash'\ncontrol = 'pad.lstick:left'");
  work.expect_all(
      2, kTestHead,
      {{"at 1ms tap pad.lstick:left\nexpect no input:pad.lstick:left",
        "a.retap:4: \"input:pad.lstick:left\" can never occur"},
       {"at 1ms move pad.leftx to -1\nexpect no drop:pad.lstick:left", "reads it as a button"},
       {"at 0ms play input.txt\nexpect no input:pad.lstick.up", "can never occur"},
       {"at 1ms move mouse.move by 9 9\nexpect no input:mouse.move", "can never occur"},
       {"bindings sector.toml\nat 1ms tap pad.lstick:up\nexpect no input:pad.lstick:up",
        "can never occur"}});
  work.expect_all(
      0, kTestHead,
      {{"at 1ms tap pad.rstick:left\nexpect no input:pad.lstick:left"},
       {"at 1ms move pad.leftx to 0.1\nexpect no input:pad.leftx"},
       {"bindings sector.toml\nat 1ms tap pad2.lstick:up\nexpect no input:pad2.lstick:left"},
       {"at 0ms rebind jump pad.a to pad.rstick:left\nat 1ms tap pad.rstick:up\n"
        "expect no input:pad.rstick:left"}});
}

TEST(EmptyPass, AControlsEventHasNoPlayer) {
  expect_outcome(Workspace().test("test t\nat 1ms tap pad2.y\nexpect no drop:pad2.y@2"), 2,
                 "did you mean \"drop:pad2.y\"");
}

TEST(EmptyPass, AnOrderThatNoFrameShowsIsRefused) {
  expect_outcome(Workspace().test("test t\nat 1ms tap pad.a\nat 1s tap pad.b\n"
                                  "expect order input:pad.b input:pad.a each frame"),
                 2, "no frame has two of these events");
}

TEST(EmptyPass, ASettingThatNoGameGetsIsRefused) {
  const Workspace work;
  const std::string idle = "set coyote 80ms\ntest t\nexpect no input:pad.a\n";
  const std::string played = "test u\ngame platformer\nexpect no input:pad.a\n";
  expect_outcome(work.test(idle), 2, "a.retap:1: \"set\" is for a game");
  expect_outcome(work.test(idle + "set buffer 0ms\n" + played), 2,
                 "a.retap:4: \"set\" is for a game");
  expect_outcome(work.test(idle + played), 0);
  expect_outcome(work.test(idle, "--game platformer"), 0);
  expect_outcome(work.test("test t\nexpect no input:pad.a", "--set coyote=0ms"), 2,
                 "--set is for a game");
}

TEST(EmptyPass, AnEventThatAGameStopsGivingIsAFailure) {
  Workspace().expect_all(1, "game tally\ntest t\n",
                         {{"expect once state:hit", "it occurs in no run and is not declared"}});
}

}  // namespace
}  // namespace retap::test
