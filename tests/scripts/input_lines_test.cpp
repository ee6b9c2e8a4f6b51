#include <fmt/core.h>
#include <gtest/gtest.h>

#include "support/places.hpp"
#include "workspace.hpp"

namespace retap::test {
namespace {

/// Lines 1 to 3.
const std::string kHands = "bindings \"" + source_path("tests/scripts/gestures.toml") +
                           "\"\nrates 30hz 144hz vary(24hz,144hz,seed=7)\ntest t\n";

TEST(PressByAction, FiresEachKindOfBindingOnce) {
  const Workspace space;
  for (const std::string action :
       {"jump", "throw", "charge", "flick", "dash", "dodge", "duck", "shoot", "spin", "turn",
        "find", "use", "next", "fireball", "boom"}) {
    SCOPED_TRACE(action);
    const std::string lines = fmt::format(
        "at 105ms tap action:{0}\nat 3s tap action:{0}\n"
        "expect count action:{0} == 2\nexpect count action:{0}.end == 2",
        action);
    expect_outcome(space.test(kHands + lines), 0);
  }
}

TEST(PressByAction, HoldsAndReleases) {
  Workspace().expect_all(
      0, kHands,
      {{"at 105ms tap action:jump for 200ms\nexpect once action:jump at 105ms\n"
        "expect once action:jump.end at 305ms"},
       {"at 105ms press action:find\nat 2s release action:find\nexpect no action:use\n"
        "expect once action:find.end at 2s\nexpect once input:key.left_ctrl.up at 2s"},
       {"at 0ms press action:boom\nat 10ms release action:boom\nexpect once action:boom.end"},
       {"at 105ms tap action:walk:left for 1s\nexpect value walk.x == -1 at 1s\n"
        "expect value walk.x == 0 at end"},
       {"at 0ms press action:walk up_right\nexpect value walk.y == 0.7071 at end"},
       {"at 0ms press action:aim.up\nexpect value aim.y == 1 at end"},
       {"at 0ms tap action:look:left\nexpect value look.x == -1 total"},
       {"at 0ms tap action:gas for 1s\nexpect value gas == 1 max\nexpect value gas == 0 at end"}});
}

TEST(PressByAction, FollowsRebindingContextsAndPlayers) {
  Workspace().expect_all(
      0, kHands,
      {{"at 100ms rebind jump pad.a to joy.button3\nat 101ms tap action:jump\n"
        "expect once input:joy.button3\nexpect once action:jump"},
       {"at 0ms press action:jump\nat 10ms rebind jump pad.a to pad.b\nat 20ms release "
        "action:jump\n"
        "expect once input:pad.a.up"},
       {"at 100ms push menu\nat 101ms tap action:jump\nexpect once input:key.space\n"
        "expect no action:confirm"},
       {"at 100ms tap action:enter\nat 101ms tap action:jump\nexpect once input:pad.back"},
       {"at 0ms tap action:confirm\nexpect no action:confirm\nexpect once input:pad.a"},
       {"at 0ms unplug pad\nat 10ms tap action:jump\nexpect once input:key.space"},
       {"at 0ms tap action:jump@2\nexpect once input:pad2.a\nexpect once action:jump@2"},
       {"at 0ms assign key2@2\nat 10ms press action:walk@2:left\n"
        "expect value walk.x@2 == -1 at end"}});
}

TEST(PressByAction, SaysWhyNothingCanBePressed) {
  Workspace().expect_all(
      2, kHands + "expect no action:jump\nat 0ms tap ",
      {{"action:jmup",
        R"(a.retap:5: nothing is bound to the unknown action "jmup"; did you mean "jump"?)"},
       {"action:idle", R"(a.retap:5: nothing is bound to "action:idle")"},
       {"action:walk", "a.retap:5: \"walk\" is an axis, so name a direction"},
       {"action:walk:down", R"(nothing is bound to "action:walk:down")"},
       {"action:walk:away", "\"away\" is no direction"},
       {"action:jump:left", "\"jump\" is a button"},
       {"action:use@2", "a.retap:5: nothing is bound to \"action:use\" on a device of player 2"},
       {"action:", "a.retap:5: "}});
  expect_outcome(Workspace().test("test t\nat 0ms tap action:jump\nexpect no input:pad.a"), 2,
                 "have no bindings");
}

TEST(Frames, TimeInputAtAnyRate) {
  Workspace().expect_all(
      0, kHands + "phases 3\n",
      {{"at frame 0 tap pad.a\nexpect once input:pad.a in frame 0"},
       {"at frame 4 press pad.a\nat +3 frames release pad.a\nexpect once input:pad.a.up in frame "
        "7"},
       {"at frame 200 tap pad.a for 3 frames\nexpect once action:jump at frame 200\n"
        "expect once action:jump.end in frame 203"},
       {"at 105ms tap action:jump for 1 frame\n"
        "expect latency input:pad.a -> input:pad.a.up == 1 frame"},
       {"at frame 7 press pad.a\nat +100ms release pad.a\nexpect once input:pad.a.up at frame "
        "7+100ms"},
       {"at frame 7 tap pad.a\nwait action:jump within 1ms as done\nexpect once input:pad.a at "
        "done"},
       {"at frame 7 move pad.lstick to 1 0\nexpect value aim.x == 0 at frame 6\n"
        "expect value aim.x == 1 at frame 7\nexpect value aim.x == 0 max before frame 7"}});
  Workspace().expect_all(
      0, kTestHead + "rates 50hz\nat 105ms tap pad.a for 3 frames\n",
      {{"expect once input:pad.a.up at 165ms"},
       {"at 5ms tap action:charge for 2 frames\nexpect once action:charge.end at 245ms"},
       {"expect no input:pad.a before frame 6\nexpect once input:pad.a between "
        "frame 6 and frame 7"}});
}

TEST(Frames, ThatTheRunLacksFailTheTest) {
  Workspace().expect_all(
      1, kTestHead + "rates 50hz\nrun 1s\n",
      {{"at frame 51 tap pad.a\nexpect no action:jump", "the run has frames 0 to 50"},
       {"at frame 50+1ms tap pad.a\nexpect no action:jump", "after the run's end"},
       {"at 0ms tap pad.a every 1s until frame 99\nexpect no action:dodge", "to have frame 99"},
       {"expect value move.x == 0 at frame 51", "the run has frames 0 to 50"},
       {"expect no action:jump after frame 51", "the run has frames 0 to 50"}});
}

TEST(Autofire, TapsUntilItsEnd) {
  Workspace().expect_all(
      0, kHands,
      {{"at 100ms tap pad.a every 100ms until 1s\nexpect count action:jump == 9\n"
        "expect once action:jump.end at 950ms"},
       {"at 0ms tap action:jump for 5ms every 20ms until 101ms\nexpect count action:jump == 6\n"
        "expect once action:jump.end at 105ms"},
       {"at frame 10 tap pad.a every 4 frames until frame 30\nexpect count action:jump == 5\n"
        "expect once action:jump in frame 26\nexpect once action:jump.end in frame 28"},
       {"at 0ms tap action:charge every 100ms until 3s\nexpect count action:charge == 2"},
       {"at 1s tap pad.b\nwait input:pad.b within 1s as stop\n"
        "at 0ms tap pad.a every 300ms until stop\nexpect count action:jump == 4"}});
}

TEST(Type, PressesTheKeysOfTheUsLayout) {
  Workspace().expect_all(
      0, "test t\n",
      {{"at 100ms type \"aA?\\n\"\nexpect count input:key.a == 2\nexpect once input:key./ at "
        "300ms\n"
        "expect count input:key.left_shift == 2\nexpect once input:key.return.up at 450ms\n"
        "expect order input:key.left_shift input:key./ each frame"},
       {"at 0ms type \"zz\" every 10ms\nexpect once input:key.z at 10ms"}});
}

TEST(Click, MovesTheMouseOfAGameWithNoWindowFromTheCorner) {
  Workspace().expect_all(
      0, kTestHead,
      {{"at 0ms click 120 80\nat 1s click right at 20, 90\nexpect once input:mouse.left\n"
        "expect once input:mouse.right\nexpect value look.x == 20 total\n"
        "expect value look.y == 90 total"},
       {"at 0ms move mouse.move by 5 5\nat 100ms move mouse to 105 5 over 1s\n"
        "expect value look.x == 105 total\nexpect value look.x < 6 max"}});
}

TEST(InputLines, AMistakeGetsItsLineAndCause) {
  Workspace().expect_all(
      2, kTestHead + "expect no action:jump\n",
      {{"at frame -1 tap pad.a", "a.retap:4: expected a frame's number"},
       {"at +3 frames tap pad.a", "a.retap:4: frames count only from"},
       {"at frame 100000000 tap pad.a", "a.retap:4: this is past the limit"},
       {"at 0ms tap pad.a for 0 frames", "a.retap:4: a tap lasts at least 1 frame"},
       {"at 0ms tap pad.a every 100ms", "a.retap:4: autofire needs both"},
       {"at 0ms tap pad.a every 0ms until 1s", "at least 1ms or 2 frames"},
       {"at 0ms tap pad.a for 1s every 1s until 5s", "is not over when the next begins"},
       {"at 1s tap pad.a every 1s until 1s", "a.retap:4: nothing is pressed"},
       {"at 0ms tap pad.a every 1s until 3s\nrun 2s", "a.retap:4: 3s is after the run's end"},
       {"at 0ms type \"\"", "a.retap:4: nothing is typed"},
       {"at 0ms type \"caf\xc3\xa9\"", "types \"\xc3\xa9\", which is character 4"},
       {"at 0ms click 120", "a.retap:4: expected a pixel"},
       {"at 0ms click -1 5", "a.retap:4: expected a pixel"},
       {"at 0ms click pad.a at 1 1", "a.retap:4: expected a mouse's button"},
       {"expect no action:jump before frame 0", "a.retap:4: no time falls in this period"}});
}

}  // namespace
}  // namespace retap::test
