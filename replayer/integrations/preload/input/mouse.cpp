#include "input/mouse.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "input/capture.hpp"
#include "input/events.hpp"
#include "libc/callers.hpp"
#include "link/link.hpp"
#include "sdl/real.hpp"
#include "video/windows.hpp"

namespace retap::preload {
namespace {

constexpr Micros kDoubleClickTime{500'000};

struct Click {
  int button = 0;
  Micros time{};
  Uint8 count = 0;
};

SDL_Point position{};
SDL_Point unposted{};               ///< movement that is in no event yet
SDL_Point unread{};                 ///< movement since `SDL_GetRelativeMouseState`
std::array<Fixed, 4> remainders{};  ///< of the relative axes, from `mouse_movex`
Uint32 buttons = 0;
Click last_click;
bool relative = false;

/// Stands in for a cursor that SDL cannot make without a display.
char no_cursor = 0;

/// The whole units that this sample completes.
int whole_units(const Sample& sample) {
  Fixed& remainder =
      remainders.at(static_cast<int>(sample.control) - static_cast<int>(Control::mouse_movex));
  const std::int64_t total = (remainder + sample.value).millionths;
  remainder = {total % Fixed::kOne};
  return static_cast<int>(total / Fixed::kOne);
}

/// From -1 at the first pixel to 1 at the last.
int pixel_at(Fixed value, int length) {
  return static_cast<int>(((value.millionths + Fixed::kOne) * (length - 1) + Fixed::kOne) /
                          (2 * Fixed::kOne));
}

void set_button(int button, bool down, Micros time) {
  if (((buttons & SDL_BUTTON(button)) != 0) == down) {
    return;
  }
  post_mouse_motion();
  buttons ^= SDL_BUTTON(button);
  if (down) {
    const bool again = last_click.button == button && time - last_click.time < kDoubleClickTime;
    last_click = {button, time, static_cast<Uint8>(again ? last_click.count + 1 : 1)};
  }
  post({.button = {.type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                   .windowID = main_window_id(),
                   .button = static_cast<Uint8>(button),
                   .state = static_cast<Uint8>(down),
                   .clicks = last_click.button == button ? last_click.count : Uint8{1},
                   .x = position.x,
                   .y = position.y}});
}

void turn_wheel(const Sample& sample) {
  SDL_MouseWheelEvent wheel{.type = SDL_MOUSEWHEEL, .windowID = main_window_id()};
  const bool sideways = sample.control == Control::mouse_wheelx;
  (sideways ? wheel.x : wheel.y) = whole_units(sample);
  (sideways ? wheel.preciseX : wheel.preciseY) = static_cast<float>(sample.value.to_double());
#if SDL_VERSION_ATLEAST(2, 26, 0)
  wheel.mouseX = position.x;
  wheel.mouseY = position.y;
#endif
  post({.wheel = wheel});
}

void change_control(const Sample& sample) {
  const Control control = sample.control;
  if (control == Control::mouse_movex) {
    unposted.x += whole_units(sample);
  } else if (control == Control::mouse_movey) {
    unposted.y += whole_units(sample);
  } else if (control == Control::pointer_x) {
    unposted.x = pixel_at(sample.value, main_window_size().x) - position.x;
  } else if (control == Control::pointer_y) {
    unposted.y = pixel_at(-sample.value, main_window_size().y) - position.y;
  } else if (control == Control::mouse_wheelx || control == Control::mouse_wheely) {
    turn_wheel(sample);
  } else {
    for (int button = 1; button <= kMouseButtons; ++button) {
      if (control == mouse_button(button)) set_button(button, sample.value != Fixed{}, sample.time);
    }
  }
}

void post_motion(SDL_Point moved) {
  post({.motion = {.type = SDL_MOUSEMOTION,
                   .windowID = main_window_id(),
                   .state = buttons,
                   .x = position.x,
                   .y = position.y,
                   .xrel = moved.x,
                   .yrel = moved.y}});
}

void place_pointer(SDL_Point point) {
  position = within_window(point);
  note_pointer_at(position);
}

void warp(SDL_Window* /*window*/, int x, int y) {
  const SDL_Point before = position;
  place_pointer({x, y});
  if (link::setup().live) {
    as_platform(real.WarpMouseInWindow, main_window(), position.x, position.y);
  }
  if (!relative && (before.x != position.x || before.y != position.y)) {
    post_motion({});  // SDL counts a warp as no movement
  }
}

Uint32 mouse_state(int* x, int* y) {
  give(x, position.x);
  give(y, position.y);
  return buttons;
}

int set_relative(SDL_bool enabled) {
  if (link::setup().live) {
    as_platform(real.SetRelativeMouseMode, enabled);
  }
  relative = enabled == SDL_TRUE;
  note_pointer_at(position);
  return 0;
}

SDL_Cursor* or_stand_in(SDL_Cursor* cursor) {
  return cursor != nullptr ? cursor : reinterpret_cast<SDL_Cursor*>(&no_cursor);
}

SDL_Cursor* unless_stand_in(SDL_Cursor* cursor) {
  return cursor != or_stand_in(nullptr) ? cursor : nullptr;
}

void replace_cursors(Sdl& sdl) {
  sdl.CreateSystemCursor = [](SDL_SystemCursor id) {
    return or_stand_in(as_platform(real.CreateSystemCursor, id));
  };
  sdl.CreateColorCursor = [](SDL_Surface* picture, int x, int y) {
    return or_stand_in(as_platform(real.CreateColorCursor, picture, x, y));
  };
  sdl.CreateCursor = [](const Uint8* bits, const Uint8* mask, int width, int height, int x, int y) {
    return or_stand_in(as_platform(real.CreateCursor, bits, mask, width, height, x, y));
  };
  sdl.GetCursor = [] { return or_stand_in(real.GetCursor()); };
  sdl.GetDefaultCursor = [] { return or_stand_in(real.GetDefaultCursor()); };
  sdl.SetCursor = [](SDL_Cursor* cursor) { real.SetCursor(unless_stand_in(cursor)); };
  sdl.FreeCursor = [](SDL_Cursor* cursor) { real.FreeCursor(unless_stand_in(cursor)); };
}

}  // namespace

void apply_to_mouse(const Sample& sample) {
  if (sample.kind == SampleKind::unplug || sample.kind == SampleKind::gap) {
    release_mouse_buttons();
  } else if (sample.kind == SampleKind::value) {
    change_control(sample);
  }
}

void post_mouse_motion() {
  const SDL_Point wanted = std::exchange(unposted, {});
  const SDL_Point before = position;
  if (wanted.x == 0 && wanted.y == 0) {
    return;
  }
  position = within_window({position.x + wanted.x, position.y + wanted.y});
  const SDL_Point moved =
      relative ? wanted : SDL_Point{position.x - before.x, position.y - before.y};
  unread = {unread.x + moved.x, unread.y + moved.y};
  post_motion(moved);
}

void release_mouse_buttons() {
  for (int button = SDL_BUTTON_LEFT; button <= SDL_BUTTON_X2; ++button) {
    set_button(button, false, {});
  }
}

void centre_pointer() { place_pointer({main_window_size().x / 2, main_window_size().y / 2}); }

bool mouse_is_relative() { return relative; }

SDL_Point within_window(SDL_Point point) {
  const SDL_Point size = main_window_size();
  return {std::clamp(point.x, 0, size.x - 1), std::clamp(point.y, 0, size.y - 1)};
}

void replace_mouse(Sdl& sdl) {
  sdl.GetMouseState = mouse_state;
  sdl.GetGlobalMouseState = mouse_state;
  sdl.GetRelativeMouseState = [](int* x, int* y) {
    give(x, std::exchange(unread.x, 0));
    give(y, std::exchange(unread.y, 0));
    return buttons;
  };
  sdl.GetMouseFocus = main_window;
  sdl.WarpMouseInWindow = warp;
  sdl.WarpMouseGlobal = [](int x, int y) {
    warp(nullptr, x, y);
    return 0;
  };
  sdl.SetRelativeMouseMode = set_relative;
  sdl.GetRelativeMouseMode = [] { return sdl_bool(relative); };
  sdl.CaptureMouse = [](SDL_bool) { return 0; };
  replace_cursors(sdl);
}

}  // namespace retap::preload
