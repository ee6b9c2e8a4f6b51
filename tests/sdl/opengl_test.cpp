#include "probe_run.hpp"
#include "support/xvfb.hpp"

namespace retap::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kQuarterHash = "b334f81ec10f0619";

std::string opengl_game(const std::string& mode, const std::string& launcher = "") {
  // Mesa leaks, which under a sanitizer would be the game's exit status.
  return "env LSAN_OPTIONS=detect_leaks=0 " + launcher +
         shell_word(build_path("tests/sdl/opengl_game")) + " " + mode;
}

/// A take of the OpenGL game, recorded under a display.
class OpenGlTake {
 public:
  /// `environment` goes before the command.
  OpenGlTake(const std::string& mode, const std::string& flags, const std::string& environment = "")
      : game_(kLongTimeout + "-- " + opengl_game(mode)),
        recorded_(scratch_.shell(display_.on_display("env -u LIBGL_ALWAYS_SOFTWARE " + environment +
                                                     " retap record -o a.take " + flags + game_))) {
    EXPECT_EQ(recorded_.status, 0) << recorded_.err;
  }

  [[nodiscard]] const Outcome& recorded() const { return recorded_; }
  [[nodiscard]] Outcome shell(const std::string& command) const { return scratch_.shell(command); }
  [[nodiscard]] Outcome replay(const std::string& environment = "",
                               const std::string& arguments = "a.take --rate recorded") const {
    return shell("env -u DISPLAY -u LIBGL_ALWAYS_SOFTWARE " + environment + " retap replay " +
                 arguments + game_);
  }

 private:
  Xvfb display_;
  Scratch scratch_;
  std::string game_;
  Outcome recorded_;
};

void expect_every_hash(const Outcome& replayed) {
  EXPECT_EQ(replayed.status, 0);
  EXPECT_THAT(replayed.err,
              AllOf(HasSubstr("frames match the recorded play"), Not(HasSubstr("thumbnail"))));
}

TEST(SdlOpenGl, GlewAndTheBuffersAreAsOnADisplay) {
  const Xvfb display;
  const ProbeRun run(opengl_game("context"), "");
  const Outcome alone = run.scratch.shell(display.on_display(opengl_game("context")));
  EXPECT_EQ(alone.out,
            "double buffer 1 1 1, reads back, shaders 1\nskips 5, reads front, error 0\n");
  ASSERT_EQ(run.printed().size(), 2) << run.err;
  EXPECT_EQ(run.printed()[0] + "\n" + run.printed()[1] + "\n", alone.out);
  EXPECT_EQ(run.named("screen.hash").at(0)["value"], kQuarterHash);
  expect_every_hash(OpenGlTake("context", "").replay());
}

TEST(SdlOpenGl, ThePictureGrowsWithTheWindow) {
  const ProbeRun run(opengl_game("grow"), "");
  EXPECT_EQ(run.named("screen.hash").at(0)["value"], kQuarterHash) << run.err;
  expect_every_hash(OpenGlTake("grow", "").replay());
}

TEST(SdlOpenGl, TheRefreshRateIsTheRuns) {
  for (const auto& [rate, printed] : {std::pair{"144hz", "refresh 144"},
                                      {"59.94hz", "refresh 60"},
                                      {"'vary(24hz,90hz,seed=1)'", "refresh 90"}}) {
    const ProbeRun run(opengl_game("refresh"), "", std::string("--run 50ms --rate ") + rate);
    EXPECT_THAT(run.printed(), ElementsAre(printed)) << run.err;
  }
}

TEST(SdlOpenGl, AllThatHoldsOnSdl3Too) {
  SKIP_WITHOUT_SDL3();
  const std::string on_sdl3 =
      "sh -c " +
      shell_word("LD_PRELOAD=$LD_PRELOAD:" +
                 shell_word(source_path("build/sdl3/lib/libSDL2-2.0.so.0")) + " exec \"$@\"") +
      " - ";
  const ProbeRun context(opengl_game("context", on_sdl3), "");
  EXPECT_THAT(context.printed(), testing::Contains("double buffer 1 1 1, reads back, shaders 1"));
  const ProbeRun grown(opengl_game("grow", on_sdl3), "");
  EXPECT_EQ(grown.named("screen.hash").at(0)["value"], kQuarterHash) << grown.err;
  const ProbeRun fast(opengl_game("refresh", on_sdl3), "", "--run 50ms --rate 144hz");
  EXPECT_THAT(fast.printed(), ElementsAre("refresh 144")) << fast.err;
  const ProbeRun rendered("env LSAN_OPTIONS=detect_leaks=0 " + on_sdl3 + probe("renderer"), "",
                          "--set screen.renderer=opengl");
  EXPECT_EQ(rendered.named("screen.hash").at(0)["value"], kQuarterHash) << rendered.err;
}

TEST(SdlOpenGl, ARecordedPlayKeepsItsRefreshRate) {
  const OpenGlTake take("refresh", "--rate 75hz --duration 100ms");
  EXPECT_THAT(take.recorded().err, HasSubstr("refresh 75"));
  EXPECT_THAT(take.replay().out, HasSubstr("refresh 75"));
  EXPECT_THAT(take.replay("", "a.take --rate 30hz").out, HasSubstr("refresh 30"));
}

TEST(SdlOpenGl, OnlyARecordingOrAReplayThatAsksMayUseTheGpu) {
  const OpenGlTake take("scene", "--duration 100ms");
  EXPECT_THAT(take.recorded().err, HasSubstr("forced to software: no"));
  EXPECT_THAT(take.replay().out, HasSubstr("forced to software: yes"));
  EXPECT_THAT(take.replay("", "a.take --gpu").out, HasSubstr("forced to software: no"));
}

TEST(SdlOpenGl, UnderAnotherRendererThumbnailsAreCompared) {
  const OpenGlTake take("scene", "--duration 1500ms", "GALLIUM_DRIVER=softpipe");
  expect_every_hash(take.replay("GALLIUM_DRIVER=softpipe"));
  EXPECT_THAT(take.replay("GALLIUM_DRIVER=softpipe BOX=blinks").err,
              AllOf(HasSubstr("leaves the recorded play: frame 1 "), HasSubstr("screen.hash is")));

  const Outcome same = take.replay("GALLIUM_DRIVER=llvmpipe");
  EXPECT_EQ(same.status, 0);
  EXPECT_THAT(same.err, AllOf(HasSubstr("drawn by \"softpipe"), HasSubstr("replay by \"llvmpipe"),
                              HasSubstr(" thumbnails and in the other values"),
                              Not(HasSubstr("frames match"))));
  const Outcome changed = take.replay("GALLIUM_DRIVER=llvmpipe BOX=stays");
  EXPECT_EQ(changed.status, 1);
  EXPECT_THAT(changed.err, HasSubstr("differs: its thumbnail is off by"));
}

TEST(SdlOpenGl, ATakeSaysThatItHoldsPictures) {
  const OpenGlTake take("scene", "--duration 300ms", "GALLIUM_DRIVER=softpipe");
  EXPECT_THAT(take.recorded().err, HasSubstr(" of the game's picture, drawn by softpipe"));
  EXPECT_THAT(take.shell("retap info a.take").out,
              AllOf(HasSubstr(" of the game's picture"), HasSubstr("renderer     softpipe")));
  const auto thumbnails_after = [&](const std::string& command) {
    const Outcome info = take.shell(command + " >&2 && retap info b.take --json");
    return nlohmann::json::parse(info.out)["thumbnails"];
  };
  EXPECT_GE(thumbnails_after("retap trim a.take --to 200ms -o b.take"), 1);
  EXPECT_EQ(take.replay("", "b.take --rate recorded").status, 0);
  EXPECT_EQ(thumbnails_after("retap trim a.take --from 1ms -o b.take --force"), 0);
  EXPECT_THAT(take.shell("retap export a.take").out,
              AllOf(HasSubstr("frame"), Not(HasSubstr("rgb"))));
}

TEST(SdlOpenGl, SdlsRendererCanDrawThroughIt) {
  const Xvfb display;
  const Scratch scratch;
  const std::string game = kLongTimeout + "-- env LSAN_OPTIONS=detect_leaks=0 " + probe("renderer");
  const Outcome recorded = scratch.shell(
      display.on_display("retap record -o a.take --set screen.renderer=opengl" + game));
  EXPECT_THAT(recorded.err, HasSubstr("Mesa"));
  const Outcome replayed =
      scratch.shell("env -u DISPLAY retap replay a.take --rate recorded" + game);
  EXPECT_EQ(replayed.status, 0) << replayed.err;
  EXPECT_THAT(replayed.out, HasSubstr(kQuarterHash));
}

TEST(SdlOpenGl, AMachineWithNoDriverOfEglIsRefused) {
  const ProbeRun run("env __EGL_VENDOR_LIBRARY_FILENAMES=none " + opengl_game("context"), "");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("needs a driver of EGL"));
}

struct RenderThreadCase {
  const char* mode;
  int shows_press_in;  ///< a frame at 50 Hz
};

class SdlRenderThread : public testing::TestWithParam<RenderThreadCase> {};

TEST_P(SdlRenderThread, PresentsOnceAFrameAndAlikeOnEveryRun) {
  const ProbeRun run(opengl_game(GetParam().mode), "at 110ms tap key.space for 60ms",
                     "--rate 50hz --run 300ms --twice");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, AllOf(HasSubstr("the same 16 frames"), Not(HasSubstr("paced itself"))));
  const std::vector<nlohmann::json> hashes = run.named("screen.hash");
  ASSERT_EQ(hashes.size(), 3);
  EXPECT_EQ(hashes[1]["value"], kQuarterHash);
  EXPECT_EQ(hashes[1]["frame"], GetParam().shows_press_in);
  EXPECT_EQ(hashes[2]["frame"], GetParam().shows_press_in + 3);
}

INSTANTIATE_TEST_SUITE_P(
    , SdlRenderThread,
    testing::Values(RenderThreadCase{"lockstep", 6}, RenderThreadCase{"pipelined", 7},
                    RenderThreadCase{"spinning", 6}, RenderThreadCase{"sleeping", 6},
                    RenderThreadCase{"waiting", 6}, RenderThreadCase{"delegating", 6},
                    RenderThreadCase{"joining", 6}),
    [](const auto& tried) { return tried.param.mode; });

TEST(SdlOpenGl, ARenderThreadBesideAClockThatCannotMoveIsRefused) {
  const ProbeRun run(opengl_game("blocked"), "");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("Start the video on the thread that presents"));
}

TEST(SdlOpenGl, ARenderThreadReplaysAsItWasPlayed) {
  expect_every_hash(OpenGlTake("pipelined", "--duration 300ms").replay());
}

}  // namespace
}  // namespace retap::test
