#include <algorithm>
#include <cstring>

#include "probe_run.hpp"
#include "support/xvfb.hpp"

namespace retap::test {
namespace {

std::string openal_probe(const std::string& name = "openal_probe") {
  return shell_word(build_path("tests/sdl/" + name));
}

// The tone lasts 500 ms. It is found to have ended in the 44th block of 512 samples, at 510.8 ms.

TEST(SdlOpenAl, ASoundEndsByTheGamesClock) {
  for (const char* game : {"openal_probe", "openal_loader_probe"}) {
    EXPECT_THAT(ProbeRun(openal_probe(game), "", "--rate 10hz").printed(),
                testing::ElementsAre("ended at 600"))
        << game;
    EXPECT_THAT(ProbeRun(openal_probe(game), "", "--rate 250hz").printed(),
                testing::ElementsAre("ended at 512"))
        << game;
  }
}

TEST(SdlOpenAl, AGameMaySpinUntilASoundEnds) {
  EXPECT_THAT(ProbeRun(openal_probe() + " spin", "").printed(),
              testing::ElementsAre("ended at 511"));
}

TEST(SdlOpenAl, APausedDeviceStandsStill) {
  EXPECT_THAT(ProbeRun(openal_probe() + " pause", "").printed(),
              testing::ElementsAre("ended at 716"));
}

TEST(SdlOpenAl, TheGameIsCopiedForABranch) {
  const Scratch scratch;
  // The second press's branches go on until the game closes its device.
  scratch.write("taps.txt", "at 300ms tap key.space for 50ms\nat 1400ms tap key.x\n");
  const Outcome compared =
      scratch.shell("retap compare taps.txt --rates 30hz 60hz --ignore print: --json" +
                    kLongTimeout + "-- " + openal_probe());
  ASSERT_EQ(compared.status, 0) << compared.err;
  EXPECT_THAT(nlohmann::json::parse(compared.out).at("notes"), testing::IsEmpty());
}

TEST(SdlOpenAl, APlayIsHeardAndReplays) {
  const Xvfb display;
  const Scratch scratch;
  scratch.write("openal.conf", "[general]\nsample-type=int16\n[wave]\nfile=heard.wav\n");
  const Outcome recorded = scratch.shell(
      display.on_display("retap record -o play.take" + kLongTimeout +
                         "-- env ALSOFT_DRIVERS=wave ALSOFT_CONF=openal.conf " + openal_probe()));
  ASSERT_EQ(recorded.status, 0) << recorded.err;

  const std::string heard = scratch.read("heard.wav");
  std::vector<std::int16_t> samples(heard.size() / 2);
  std::memcpy(samples.data(), heard.data(), samples.size() * 2);
  // The whole tone is 44,100 samples, but a busy machine drops some.
  EXPECT_GT(std::ranges::count_if(samples, [](int sample) { return std::abs(sample) > 2000; }),
            1000);

  const Outcome replayed = scratch.shell("env -u DISPLAY retap replay play.take --rate recorded" +
                                         kLongTimeout + "-- " + openal_probe());
  EXPECT_THAT(replayed.err, testing::HasSubstr("frames match the recorded play"));
}

}  // namespace
}  // namespace retap::test
