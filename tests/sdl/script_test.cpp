#include "probe_run.hpp"

namespace retap::test {
namespace {

using testing::HasSubstr;

Outcome run_script(const Scratch& scratch, const std::string& mode, const std::string& lines) {
  scratch.write("game.retap", "game sdl \"" + build_path("tests/sdl/sdl_probe") + "\" " + mode +
                                  "\ntest \"it\"\nrun 500ms\n" + lines);
  return scratch.shell("retap test game.retap --artifacts kept" + kLongTimeout);
}

TEST(SdlScript, TheFixtureLosesAJumpOnlyAt30Hz) {
  const Scratch scratch;
  const Outcome outcome =
      scratch.retap({"test", source_path("fixtures/plain_sdl/lost_jump.retap"), "--timeout", "120s",
                     "--game", "sdl:\"" + build_path("fixtures/plain_sdl") + '"'});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST(SdlScript, LatencyIsFoundInPicturesThatNeverStandStill) {
  const Scratch scratch;
  scratch.write("taps.txt", "at 105ms tap key.space\nat 120ms tap key.a\nat 305ms tap key.space\n");
  const Outcome outcome = scratch.shell("retap latency taps.txt --json --run 500ms" + kLongTimeout +
                                        "-- " + probe("lag"));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const nlohmann::json controls = nlohmann::json::parse(outcome.out)["rates"][0]["controls"];
  EXPECT_EQ(controls[0]["stages"][0]["event"], "screen:change");
  EXPECT_EQ(controls[0]["stages"][0]["answered"], 2);
  EXPECT_EQ(controls[0]["stages"][0]["worst_frames"], 3);
  EXPECT_EQ(controls[1]["unanswered"], 1);
}

TEST(SdlScript, PictureLatencyIsAnExpectation) {
  const Scratch scratch;
  const std::string lines =
      "at 105ms tap key.space\nexpect latency input:key.space -> screen:change ";
  EXPECT_EQ(run_script(scratch, "lag", lines + "== 3 frames").status, 0);
  const Outcome late = run_script(scratch, "lag", lines + "<= 2 frames");
  EXPECT_EQ(late.status, 1);
  EXPECT_THAT(late.out, HasSubstr("3 frames"));
}

TEST(SdlScript, PicturesThatDifferByThemselvesGiveNoLatency) {
  const Scratch scratch;
  const Outcome outcome = run_script(
      scratch, "drift", "at 10ms tap key.a\nexpect latency input:key.a -> screen:change < 1s");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("or what a press did: frame 5 "));
}

TEST(SdlScript, AFailureLeavesThePicturesAroundIt) {
  const Scratch scratch;
  EXPECT_EQ(run_script(scratch, "lag", "expect value screen.hash == \"0\" at 200ms").status, 1);
  EXPECT_EQ(scratch.shell("cd kept/game/it/*/pictures && echo *").out,
            "frame-000010.png frame-000011.png frame-000012.png frame-000013.png "
            "frame-000014.png\n");
}

}  // namespace
}  // namespace retap::test
