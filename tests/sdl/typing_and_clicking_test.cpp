#include "probe_run.hpp"

namespace retap::test {
namespace {

using testing::HasSubstr;

/// The game prints its events. Its window is 64 by 48 pixels.
Outcome run_on_events(const std::string& lines) {
  const Scratch scratch;
  scratch.write("game.retap", "game sdl \"" + build_path("tests/sdl/sdl_probe") +
                                  "\" events\nrates 30hz 144hz/polled\ntest \"it\"\n" + lines);
  return scratch.shell("retap test game.retap" + kLongTimeout);
}

TEST(SdlClick, ComesAtExactlyItsPixel) {
  const Outcome outcome = run_on_events(R"(
    at 100ms click 12 8
    at 200ms move mouse.move by 500 0
    at 300ms click mouse.right at 0 47
    at frame 60 move mouse to 63 0
    expect order print:"mouse 12,8 by -20,-16" print:"click 1 at 12,8" print:"click 3 at 0,47"
    expect once print:"mouse 63,0 by 63,-47" in frame 60)");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST(SdlClick, OutsideTheWindowIsRefused) {
  const Outcome outcome = run_on_events("at 100ms click 64 8\nexpect once input:mouse.left");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("points at x 64, outside its window of 64 by 48 pixels"));
}

TEST(SdlType, GivesEachCharacterAsText) {
  std::string text;
  std::string order = "expect order";
  for (char character = '!'; character <= '~'; ++character) {
    const std::string escaped =
        (character == '"' || character == '\\' ? "\\" : "") + std::string(1, character);
    text += escaped;
    order += " print:\"text " + escaped + " at\"";
  }
  const Outcome outcome = run_on_events("at 0ms type \"" + text + "\" every 20ms\n" + order);
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace retap::test
