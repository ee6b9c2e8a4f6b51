#include "probe_run.hpp"

namespace retap::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsSupersetOf;

TEST(SdlInput, KeysGiveEventsAndTextAtTheirOwnTimes) {
  const ProbeRun run(probe("events"),
                     "at 105ms press key.left_shift\nat 107ms press key.a\nat 300ms repeat key.a\n"
                     "at 400ms release key.left_shift\nat 410ms tap key.1 for 1ms\n");
  EXPECT_THAT(run.printed(),
              ElementsAre("focus", "down Left Shift", "down A", "text A at 107", "down A again",
                          "text A at 300", "up Left Shift", "down 1", "text 1 at 410", "up 1"));
  EXPECT_EQ(run.named("down A").at(0)["frame"], 7);
}

TEST(SdlInput, TheMouseStartsInTheMiddleAndStaysInTheWindow) {
  const ProbeRun run(probe("events"),
                     "at 10ms move mouse.move by 5 -4\nat 20ms tap mouse.right\n"
                     "at 100ms move mouse.move by 500 0\nat 200ms move mouse.wheel by 0 2\n"
                     "at 300ms move pointer.pos to -1 1\n");
  EXPECT_THAT(run.printed(), ElementsAre("focus", "mouse 37,20 by 5,-4", "click 3 at 37,20",
                                         "mouse 63,20 by 26,0", "wheel 2", "mouse 0,0 by -63,-20"));
}

TEST(SdlInput, PadsAreControllersAndJoysticks) {
  const ProbeRun run(probe("events"),
                     "at 100ms tap pad.start for 1ms\nat 200ms press pad.dpleft\n"
                     "at 300ms move pad.lstick to 0 1\nat 400ms move pad.righttrigger to 1\n"
                     "at 450ms battery pad 10\nat 460ms move pad.gyro to 180 0 0\n"
                     "at 500ms plug pad2\nat 600ms tap pad2.y\nat 700ms unplug pad2\n"
                     "at 800ms tap joy.button40\n");
  EXPECT_THAT(run.printed(),
              IsSupersetOf({"added retap pad", "added retap joystick", "button start of 0",
                            "joystick button 7", "button dpleft of 0", "hat 8", "axis lefty -32768",
                            "axis righttrigger 32767", "battery 1", "gyro 3.14", "button y of 2",
                            "removed", "joystick button 40"}));
}

TEST(SdlInput, AGyroReportsSteadilyAtItsStatedRate) {
  const std::string turn = "at 100ms move pad.gyroy to 180\nat 600ms tap pad.a\n";
  for (const char* rate : {"--rate 10hz", "--rate 200hz"}) {
    EXPECT_THAT(ProbeRun(probe("gyro"), turn, rate).printed(),
                ElementsAre("turned 1.571 at 250 Hz; 3.14 and 3.14 at 600000 us"));
  }
  EXPECT_THAT(
      ProbeRun(probe("gyro"), "device pad Synthetic profile gyro:1000\n" + turn, "--rate 10hz")
          .printed(),
      ElementsAre("turned 1.571 at 1000 Hz; 3.14 and 3.14 at 600000 us"));
}

TEST(SdlInput, AGamesOwnMappingFindsTheTakesDevice) {
  const ProbeRun run(probe("remap"),
                     "device joy Synthetic id 0003 1234 5678 0001\nat 200ms tap joy.button1\n");
  EXPECT_THAT(run.printed(), Contains("button start of 0"));
}

TEST(SdlInput, StateFollowsTheEvents) {
  const ProbeRun run(probe("state"),
                     "at 50ms press key.w\nat 50ms press key.left_shift\nat 50ms press mouse.left\n"
                     "at 50ms move mouse.move by 1 2\nat 50ms press pad.b\nat 50ms press pad.dpup\n"
                     "at 50ms move pad.leftx to 0.5\n");
  EXPECT_EQ(run.printed().at(2), "w=0 shift=0 mouse=32,24,0 b=0 leftx=0 hat=0");
  EXPECT_EQ(run.printed().at(3), "w=1 shift=1 mouse=33,26,1 b=1 leftx=16384 hat=1");
}

TEST(SdlInput, LosingFocusReleasesKeysAndSilencesDevices) {
  const ProbeRun run(
      probe("events"),
      "at 10ms press key.f1\nat 100ms blur\nat 200ms tap key.f2\nat 200ms tap pad.a\n"
      "at 300ms focus\n");
  EXPECT_THAT(run.printed(),
              ElementsAre("added retap pad", "focus", "down F1", "up F1", "blur", "focus"));
}

TEST(SdlInput, FiltersWatchesAndDisabledTypesApply) {
  const ProbeRun run(probe("filter"), "at 100ms tap key.x\nat 200ms tap key.y\n");
  EXPECT_THAT(run.printed(), ElementsAre("watched", "down Y"));
}

TEST(SdlInput, AWaitingGameWakesAtThePressAndDoesNotHangTheRun) {
  const ProbeRun run(probe("wait"), "at 705ms tap key.a\n");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.printed(), ElementsAre("woke at 705"));
  EXPECT_EQ(run.named("woke at 705").at(0)["frame"], run.named("key.a").at(0)["frame"]);
}

TEST(SdlInput, AGameThatOnlyPollsStillGetsItsInput) {
  const ProbeRun run(probe("spin"), "at 400ms tap key.a\n", "--run 500ms");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.printed(), Contains("down A"));
}

TEST(SdlInput, RumbleAndLightsBecomeOutputs) {
  const ProbeRun run(probe("outputs"), "at 500ms tap pad.a\n");
  EXPECT_THAT(run.out,
              testing::AllOf(testing::HasSubstr("1 0 for 200ms"), testing::HasSubstr("1 0 1"),
                             testing::HasSubstr("0.5 0.5 for 30ms")));
  EXPECT_EQ(run.named("rumble").size(), 2);
  EXPECT_EQ(run.named("led").at(0)["stage"], "output");
}

}  // namespace
}  // namespace retap::test
