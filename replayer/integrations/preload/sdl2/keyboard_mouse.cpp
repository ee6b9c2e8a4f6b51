// The runtime's keyboard and mouse, as SDL's events and state. SDL's own state follows the real
// devices, so the game never sees it.

#include <utility>

#include "sdl2/sdl2.hpp"

namespace retap::preload::sdl2 {
namespace {

using runtime::Keyboard;
using runtime::keyboard;
using runtime::mouse;

static_assert(kKeys == SDL_NUM_SCANCODES && sizeof(bool) == sizeof(Uint8));
static_assert(Keyboard::kNumLock == KMOD_NUM && Keyboard::kCapsLock == KMOD_CAPS &&
              Keyboard::kModifierKeys == std::array<int, 8>{KMOD_LCTRL, KMOD_LSHIFT, KMOD_LALT,
                                                            KMOD_LGUI, KMOD_RCTRL, KMOD_RSHIFT,
                                                            KMOD_RALT, KMOD_RGUI});

/// Stands in for a cursor that SDL cannot make without a display.
char no_cursor = 0;

Uint32 main_window_id() { return main_window() != nullptr ? real.GetWindowID(main_window()) : 0; }

SDL_Keycode key_of(SDL_Scancode scancode) {
  if (const char label = runtime::key_label(scancode)) return label;
  if (scancode == SDL_SCANCODE_DELETE) return SDLK_DELETE;
  return scancode < SDL_SCANCODE_A ? SDLK_UNKNOWN : SDL_SCANCODE_TO_KEYCODE(scancode);
}

SDL_Scancode scancode_of(SDL_Keycode key) {
  for (int number = 0; number < SDL_NUM_SCANCODES; ++number) {
    const auto scancode = static_cast<SDL_Scancode>(number);
    if (key_of(scancode) == key) return scancode;
  }
  return SDL_SCANCODE_UNKNOWN;
}

void post_key(int number, bool down, bool repeat) {
  const auto scancode = static_cast<SDL_Scancode>(number);
  post({.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP,
                .windowID = main_window_id(),
                .state = static_cast<Uint8>(down),
                .repeat = static_cast<Uint8>(repeat),
                .keysym = {scancode, key_of(scancode), static_cast<Uint16>(keyboard.modifiers)}}});
}

void post_text(char typed) {
  post({.text = {.type = SDL_TEXTINPUT, .windowID = main_window_id(), .text = {typed}}});
}

void replace_keyboard(Sdl& sdl) {
  sdl.GetKeyboardState = [](int* count) {
    set_result<int>(count, SDL_NUM_SCANCODES);
    return reinterpret_cast<const Uint8*>(keyboard.down.data());
  };
  sdl.ResetKeyboard = runtime::release_keys;
  sdl.GetModState = [] { return static_cast<SDL_Keymod>(keyboard.modifiers); };
  sdl.SetModState = [](SDL_Keymod state) { keyboard.modifiers = state; };
  sdl.GetKeyFromScancode = key_of;
  sdl.GetScancodeFromKey = scancode_of;
  sdl.GetKeyboardFocus = [] { return runtime::has_focus() ? main_window() : nullptr; };
}

void post_motion(Point movement) {
  post({.motion = {.type = SDL_MOUSEMOTION,
                   .windowID = main_window_id(),
                   .state = mouse.buttons,
                   .x = mouse.position.x,
                   .y = mouse.position.y,
                   .xrel = movement.x,
                   .yrel = movement.y}});
}

void post_button(int button, bool down, int clicks) {
  post({.button = {.type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                   .windowID = main_window_id(),
                   .button = static_cast<Uint8>(button),
                   .state = static_cast<Uint8>(down),
                   .clicks = static_cast<Uint8>(clicks),
                   .x = mouse.position.x,
                   .y = mouse.position.y}});
}

void post_wheel(bool sideways, int whole_notches, float notches) {
  SDL_MouseWheelEvent wheel{.type = SDL_MOUSEWHEEL, .windowID = main_window_id()};
  (sideways ? wheel.x : wheel.y) = whole_notches;
  (sideways ? wheel.preciseX : wheel.preciseY) = notches;
#if SDL_VERSION_ATLEAST(2, 26, 0)
  wheel.mouseX = mouse.position.x;
  wheel.mouseY = mouse.position.y;
#endif
  post({.wheel = wheel});
}

void warp_mouse(SDL_Window* /*window*/, int x, int y) {
  const Point before = mouse.position;
  runtime::place_pointer({x, y});
  if (runtime::live()) {
    as_platform(real.WarpMouseInWindow, main_window(), mouse.position.x, mouse.position.y);
  }
  // SDL counts a warp as no movement.
  if (!mouse.relative && mouse.position != before) post_motion({});
}

Uint32 mouse_state(int* x, int* y) {
  set_result(x, mouse.position.x);
  set_result(y, mouse.position.y);
  return mouse.buttons;
}

void replace_mouse(Sdl& sdl) {
  sdl.GetMouseState = mouse_state;
  sdl.GetGlobalMouseState = mouse_state;
  sdl.GetRelativeMouseState = [](int* x, int* y) {
    set_result(x, std::exchange(mouse.unread.x, 0));
    set_result(y, std::exchange(mouse.unread.y, 0));
    return mouse.buttons;
  };
  sdl.GetMouseFocus = main_window;
  sdl.WarpMouseInWindow = warp_mouse;
  sdl.WarpMouseGlobal = [](int x, int y) {
    warp_mouse(nullptr, x, y);
    return 0;
  };
  sdl.SetRelativeMouseMode = [](SDL_bool enabled) {
    if (runtime::live()) as_platform(real.SetRelativeMouseMode, enabled);
    runtime::set_relative_mouse(enabled == SDL_TRUE);
    return 0;
  };
  sdl.GetRelativeMouseMode = [] { return sdl_bool(mouse.relative); };
  sdl.CaptureMouse = [](SDL_bool) { return 0; };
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

void replace_keyboard_and_mouse(Sdl& sdl, Backend& backend) {
  backend.post_key = post_key;
  backend.post_text = post_text;
  backend.post_motion = post_motion;
  backend.post_button = post_button;
  backend.post_wheel = post_wheel;
  replace_keyboard(sdl);
  replace_mouse(sdl);
  replace_cursors(sdl);
}

}  // namespace retap::preload::sdl2
