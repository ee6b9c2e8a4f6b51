#include <gtest/gtest.h>

#include "support/places.hpp"
#include "workspace.hpp"

namespace retap::test {
namespace {

const std::string kStick = kTestHead +
                           "rates 50hz 100hz\nat 100ms move pad.lstick to 0.8 0 over 400ms\n"
                           "at 600ms move pad.lstick to -0.4 0\nat 800ms move pad.lstick to 0 0\n";

TEST(Extremes, AreTheHighestAndLowestOfAPeriod) {
  Workspace().expect_all(
      0, kStick,
      {{"expect value move.x == 0.8 max"},
       {"expect value move.x == -0.4 min"},
       {"expect value move.x == 0.39 +- 0.035 max before 300ms"},
       {"expect value move.x == 0 max after 600ms"},
       {"expect value move.x == 0.2 min between 200ms and 500ms"},
       {"expect slope move.x == 2 max before 500ms"},
       {"expect same value move.x max\nexpect same slope move.x max before 1s +- 21"}});
  Workspace().expect_all(
      1, kStick,
      {{"expect value move.x < 0.7 max", "0.8 at 500ms (frame 25)"},
       {"expect same slope move.x min", "the slope of move.x min to be as at"},
       {"expect value move.x < 9 max between 101ms and 102ms", "no frame falls"}});
  Workspace().expect_all(2, kStick, {{"expect value move.x == high max", "expected a number"}});
}

TEST(Extremes, SeeEachFixedStep) {
  // The whole jump lies between two frames.
  Workspace().expect_all(0, "game platformer\nrates 1hz\ntest t\nat 105ms tap pad.a\n",
                         {{"expect value player.y == 0 at 1s\nexpect value player.y > 1 max"}});
}

const std::string kSpawner = "game spawner\nrates 100hz\ntest t\n";

TEST(NoValue, IsPassedOverInAPeriod) {
  Workspace().expect_all(0, kSpawner,
                         {{"expect value hp >= 30 always"},
                          {"expect value hp == 117 eventually"},
                          {"expect value hp == 1470 total"},
                          {"expect value hp == 117 max\nexpect value hp == 30 min"},
                          {"expect slope hp == 300 always\nexpect slope hp == 300 max"},
                          {"expect slope hp == 5400 total"}});
}

TEST(NoValue, MeetsNothing) {
  Workspace().expect_all(
      1, kSpawner,
      {{"expect value hp != 1 at 250ms", "no value at 250ms (frame 25)"},
       {"expect value hp != none at end", "no value at 1s"},
       {"expect slope hp != 1 at 200ms", "no value at 200ms"},
       {"expect value hp != 1 always between 200ms and 300ms", "no value in any frame"},
       {"expect value ghost != 1 eventually", "no value in any frame"},
       {"expect value ghost == 0 total", "no value in any frame"},
       {"expect value ghost < 1 max", "no value in any frame"},
       {"expect slope ghost < 1 min", "no value in two frames in a row"},
       {"rates 50hz 100hz\nexpect same value ghost at end", "no value at 1s"},
       {"wait ghost != 1 within 1s as seen\nexpect no device:gap", "the last frame had no value"},
       {"at 50ms tap pad.a\nexpect each input:pad.a -> input:pad.a.up within 1s if hp != 1",
        "kept 0 of 1"}});
}

TEST(WaitForValue, IsMetInTheFirstFrameInWhichItHolds) {
  Workspace().expect_all(
      0, kSpawner,
      {{"wait hp > 40 within 1s as high\nexpect value hp == 42 at high"},
       {"wait value hp > 60 within 300ms as high\nat +5ms tap pad.a\n"
        "expect once input:pad.a at 305ms"},
       {"wait hp > 0 after 150ms within 0ms as now\nexpect value hp == 45 at now"}});
  Workspace().expect_all(
      1, kSpawner + "expect no device:gap\n",
      {{"wait hp > 50 within 150ms as high", "never by 150ms; the last frame had 45"}});
  Workspace().expect_all(0, "game platformer\ntest t\n",
                         {{"rates 1hz\nat 0ms tap pad.a\nwait player.y > 1 within 2s as high\n"
                           "expect value player.y == 0 at high"}});
  Workspace().expect_all(2, "game platformer\ntest t\nexpect no device:gap\n",
                         {{"wait player.yy > 1 within 1s as high", "a.retap:4: unknown value"},
                          {"wait value player.y within 1s as high", "a.retap:4: expected =="}});
}

TEST(WaitForValue, KnowsAValueThatLastChangedBeforeARestore) {
  Workspace().expect_all(
      0,
      "game platformer\ntest t\nrestore \"" + source_path("fixtures/platformer/play.take") +
          "\" at 3.7s\n",
      {{"wait player.peak >= 0 within 20ms as known\nat +10ms tap action:jump for 2 frames\n"
        "expect once action:jump after known"}});
}

}  // namespace
}  // namespace retap::test
