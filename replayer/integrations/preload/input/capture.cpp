#include "input/capture.hpp"

#include <utility>
#include <vector>

#include "input/mouse.hpp"
#include "libc/callers.hpp"
#include "libc/lasting.hpp"
#include "link/link.hpp"
#include "sdl/real.hpp"
#include "time/timeline.hpp"
#include "video/windows.hpp"

namespace retap::preload {
namespace {

struct Captured {
  std::vector<Sample> samples;  ///< their times are the wall clock's
  SDL_Point pointer{};
  bool focused = true;
};

void keep_focus(bool focused) {
  auto& captured = lasting<Captured>();
  if (std::exchange(captured.focused, focused) != focused) {
    captured.samples.push_back(
        {.time = timeline::wall_time(), .kind = focused ? SampleKind::focus : SampleKind::blur});
  }
}

void keep(Control control, int value, SampleKind kind = SampleKind::value) {
  lasting<Captured>().samples.push_back({.time = timeline::wall_time(),
                                         .value = Fixed::from_int(value),
                                         .raw = value,
                                         .control = control,
                                         .device = {device_kind(control)},
                                         .kind = kind});
}

void keep_movement(Control x_axis, int x, int y) {
  if (x != 0) {
    keep(x_axis, x);
  }
  if (y != 0) {
    keep(nth(x_axis, 1), y);
  }
}

void capture_key(const SDL_KeyboardEvent& key) {
  const Control control = key_control(key.keysym.scancode);
  if (key.state == SDL_PRESSED) {
    keep_focus(true);
  }
  if (parse_control(control_name({DeviceKind::key}, control))) {
    keep(control, key.state, key.repeat != 0 ? SampleKind::repeat : SampleKind::value);
  }
}

/// The game's pointer starts in the middle of a new window, wherever the real one is.
void follow_pointer(SDL_Point real_position) {
  if (mouse_is_relative() || main_window() == nullptr) return;
  const SDL_Point to = within_window(real_position);
  const SDL_Point from = std::exchange(lasting<Captured>().pointer, to);
  keep_movement(Control::mouse_movex, to.x - from.x, to.y - from.y);
}

void capture_motion(const SDL_MouseMotionEvent& motion) {
  if (mouse_is_relative()) keep_movement(Control::mouse_movex, motion.xrel, motion.yrel);
  follow_pointer({motion.x, motion.y});
}

void capture_window(const SDL_WindowEvent& window) {
  if (window.event == SDL_WINDOWEVENT_FOCUS_GAINED || window.event == SDL_WINDOWEVENT_FOCUS_LOST) {
    keep_focus(window.event == SDL_WINDOWEVENT_FOCUS_GAINED);
  } else if (window.event == SDL_WINDOWEVENT_CLOSE) {
    timeline::close_after_frame();
  }
}

}  // namespace

void pump_real_events() {
  if (on_game_thread() && real.WasInit(SDL_INIT_VIDEO) != 0) {
    as_platform(real.PumpEvents);
  }
}

void capture(const SDL_Event& event) {
  if (!link::setup().live || !on_game_thread()) {
    return;
  }
  switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      capture_key(event.key);
      break;
    case SDL_MOUSEMOTION:
      capture_motion(event.motion);
      break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      follow_pointer({event.button.x, event.button.y});
      if (event.button.button <= kMouseButtons) {
        keep(mouse_button(event.button.button), event.button.state);
      }
      break;
    case SDL_MOUSEWHEEL:
      keep_movement(Control::mouse_wheelx, event.wheel.x, event.wheel.y);
      break;
    case SDL_WINDOWEVENT:
      capture_window(event.window);
      break;
    default:
      break;
  }
}

void send_captured() {
  if (!link::setup().live) {
    return;
  }
  pump_real_events();
  const Micros now = timeline::wall_time();
  for (Sample sample : std::exchange(lasting<Captured>().samples, {})) {
    sample.late = now - sample.time;
    link::capture(sample);
  }
}

void note_pointer_at(SDL_Point position) {
  auto& captured = lasting<Captured>();
  captured.pointer = position;
  if (mouse_is_relative()) return;
  // These led from its old place.
  std::erase_if(captured.samples, [](const Sample& sample) {
    return sample.control == Control::mouse_movex || sample.control == Control::mouse_movey;
  });
}

}  // namespace retap::preload
