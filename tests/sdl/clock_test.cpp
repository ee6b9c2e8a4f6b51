#include "probe_run.hpp"

namespace retap::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(SdlClock, EverySleepMovesEveryClock) {
  const ProbeRun run(probe("sleeps"), "", "--run 200s --rate 10hz");
  EXPECT_THAT(run.printed(),
              ElementsAre("slept 70",
                          "ticks 100200 steady 100200 counter 100200 date 946684900 946684900"));
}

TEST(SdlClock, AGameThatPacesItselfIsReportedAtItsOwnRate) {
  const ProbeRun run(probe("paced"), "", "--run 10s");
  EXPECT_THAT(run.err, HasSubstr("which is 25.0 Hz"));
}

TEST(SdlClock, TimersAndAudioFollowTheGamesClock) {
  const ProbeRun run(probe("callbacks"), "");
  EXPECT_THAT(run.printed(), ElementsAre("timer at 216", "5 buffers"));
}

TEST(SdlClock, ThreadsKeepStepWithTheGamesClock) {
  const ProbeRun run(probe("threads"), "");
  EXPECT_THAT(run.printed(), ElementsAre("loaded in 0 frames, 71 beats", "joined at 540"));
}

TEST(SdlClock, SeedsAndTheHomeFolderAreTheSameOnEveryRun) {
  const ProbeRun run(probe("machine"), "", "--twice --set screen.size=800x600");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.printed(), ElementsAre("display 800x600", "home ~/saves"));
  EXPECT_GT(run.named("screen.hash").size(), 50);
}

TEST(SdlClock, ALauncherScriptMayStartTheGame) {
  const ProbeRun run("sh -c " + shell_word("date +%Y; " + probe("surface")), "");
  EXPECT_THAT(run.printed(), ElementsAre("2000"));
  EXPECT_EQ(run.named("screen.hash").size(), 1);
}

}  // namespace
}  // namespace retap::test
