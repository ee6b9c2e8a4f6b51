#include "live/sdl_window.hpp"

#include <SDL.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/handle.hpp"
#include "live/live_source.hpp"
#include "live/rigs/recorder_process.hpp"
#include "support/xvfb.hpp"

namespace retap::test {
namespace {

using testing::ElementsAre;

class SdlWindow : public testing::Test {
 protected:
  Xvfb x;
  Scratch scratch;
};

TEST_F(SdlWindow, KeysAndMouseComeOutInOrder) {
  RecorderProcess recorder(scratch, x.on_display("retap record"));
  x.xdotool(
      "keydown w keydown space keyup w keyup space mousemove_relative -- 30 -20 "
      "click 1 click 3 click 2 click 8 click 4 click 5 click 7 keydown Return");
  recorder.await("7 presses, last key.return");
  EXPECT_THAT(
      without_repeats(recorder.stop().decoded()),
      ElementsAre("key.w 1", "key.space 1", "key.w 0", "key.space 0", "mouse.movex 30",
                  "mouse.movey -20", "mouse.left 1", "mouse.left 0", "mouse.right 1",
                  "mouse.right 0", "mouse.middle 1", "mouse.middle 0", "mouse.x1 1", "mouse.x1 0",
                  "mouse.wheely 1", "mouse.wheely -1", "mouse.wheelx 1", "key.return 1"));
  EXPECT_THAT(recorder.err(), testing::ContainsRegex("saved a.take: [0-9:.]+, 7 presses\n$"));
}

TEST_F(SdlWindow, AHeldKeyRepeatsAndIsOnePress) {
  RecorderProcess recorder(scratch, x.on_display("retap record"));
  x.xdotool("keydown d sleep 1 keyup d mousedown 1");
  recorder.await("2 presses");
  const Lines lines = recorder.stop().decoded();
  EXPECT_THAT(lines, testing::Contains("repeat key.d"));
  EXPECT_THAT(without_repeats(lines), ElementsAre("key.d 1", "key.d 0", "mouse.left 1"));
}

TEST_F(SdlWindow, AGrabbedMouseMovesPastTheEdge) {
  RecorderProcess recorder(scratch, x.on_display("retap record --grab-mouse"));
  // The window has the focus, and so the grab, once a key has reached it.
  x.xdotool("key a");
  recorder.await("1 press");
  x.xdotool("mousemove_relative 900 0 mousemove_relative 800 0 mousedown 1");
  recorder.await("2 presses");
  EXPECT_THAT(
      without_repeats(recorder.stop().decoded()),
      ElementsAre("key.a 1", "key.a 0", "mouse.movex 900", "mouse.movex 800", "mouse.left 1"));
}

TEST_F(SdlWindow, TheRecordersOwnFocusIsNotRecorded) {
  RecorderProcess recorder(scratch, x.on_display("retap record"));
  const std::string window = std::to_string(std::stol(x.xdotool("getwindowfocus -f")));
  const Scratch elsewhere;
  RecorderProcess other_window(elsewhere, x.on_display("retap record"));
  x.xdotool("key q");
  other_window.await("0:01.");  // SDL believes a loss of focus only after 200 ms
  x.xdotool("windowfocus --sync " + window + " keydown w");
  recorder.await("1 press");
  EXPECT_THAT(without_repeats(recorder.stop().decoded()), ElementsAre("key.w 1"));
}

TEST_F(SdlWindow, AGamesBlurComesBeforeTheReleasesThatItCauses) {
  SDL_setenv("DISPLAY", x.display().c_str(), 1);
  SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "x11", SDL_HINT_OVERRIDE);
  const auto source = open_sdl_source({.own_window = false});
  const SdlSubsystem video(SDL_INIT_VIDEO);
  const Handle<SDL_Window, SDL_DestroyWindow> game(SDL_CreateWindow("game", 0, 0, 64, 64, 0));
  ASSERT_TRUE(game) << SDL_GetError();
  Recorded recorded;
  const auto comes = [&](const std::string& line) {
    return eventually([&] {
      source->read_until(Micros{0}, recorded.records);
      recorded.header = source->header();
      return std::ranges::count(recorded.decoded(), line) > 0;
    });
  };

  const std::string window = std::to_string(std::stol(x.xdotool("getwindowfocus -f")));
  x.xdotool("keydown w");
  ASSERT_TRUE(comes("key.w 1"));
  const Process other_window(scratch, x.on_display("retap record -o other.take"));
  ASSERT_TRUE(comes("blur"));
  x.xdotool("keyup w windowfocus --sync " + window);
  ASSERT_TRUE(comes("focus"));
  EXPECT_THAT(without_repeats(recorded.decoded()),
              ElementsAre("key.w 1", "blur", "key.w 0", "focus"));

  EXPECT_FALSE(source->stopped());
  SDL_Event closing{.type = SDL_QUIT};
  SDL_PushEvent(&closing);
  source->read_until(kNever, recorded.records);
  EXPECT_TRUE(source->stopped());
}

TEST_F(SdlWindow, DevicesListsTheKeyboardAndTheMouse) {
  EXPECT_THAT(
      scratch.shell(x.on_display("retap devices")).out,
      testing::EndsWith("key      0000:0000  \"Keyboard\"\nmouse    0000:0000  \"Mouse\"\n"));
  const auto json = nlohmann::json::parse(scratch.shell(x.on_display("retap devices --json")).out);
  EXPECT_EQ(json["source"], "sdl");
  EXPECT_EQ(json["devices"].back()["device"], "mouse");
}

}  // namespace
}  // namespace retap::test
