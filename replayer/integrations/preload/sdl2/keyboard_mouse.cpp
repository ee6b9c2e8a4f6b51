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

SDL_Keycode key_of(SDL_Scancode scancode) {
  const runtime::KeySymbol symbol = runtime::key_symbol(scancode);
  // The top row is digits in every layout.
  if (scancode >= SDL_SCANCODE_1 && scancode <= SDL_SCANCODE_0)
    return static_cast<SDL_Keycode>(runtime::us_keycode(scancode));
  if (symbol.character != 0) return static_cast<SDL_Keycode>(symbol.character);
  if (symbol.keysym == runtime::KeySymbol::kAltGr) return SDLK_RALT;
  if (symbol.keysym != 0) return SDL_SCANCODE_TO_KEYCODE(SDL_SCANCODE_UNKNOWN);
  return static_cast<SDL_Keycode>(runtime::fixed_keycode(scancode));
}

SDL_Scancode scancode_of(SDL_Keycode key) {
  for (int number = 0; number < SDL_NUM_SCANCODES; ++number) {
    const auto scancode = static_cast<SDL_Scancode>(number);
    if (key_of(scancode) == key) return scancode;
  }
  return SDL_SCANCODE_UNKNOWN;
}

void post_key(const runtime::KeyChange& change) {
  const auto scancode = static_cast<SDL_Scancode>(change.scancode);
  post({.key = {.type = change.down ? SDL_KEYDOWN : SDL_KEYUP,
                .windowID = runtime::top_window(),
                .state = static_cast<Uint8>(change.down),
                .repeat = static_cast<Uint8>(change.repeat),
                .keysym = {scancode, key_of(scancode), static_cast<Uint16>(keyboard.modifiers)}}});
  SDL_TextInputEvent typed{.type = SDL_TEXTINPUT, .windowID = runtime::top_window()};
  if (change.text.copy(typed.text, sizeof typed.text - 1) > 0) post({.text = typed});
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
  sdl.GetKeyboardFocus = [] { return window_with(runtime::key_window()); };
}

void post_motion(Point movement, bool by_touch) {
  post({.motion = {.type = SDL_MOUSEMOTION,
                   .windowID = runtime::mouse_window(),
                   .which = by_touch ? SDL_TOUCH_MOUSEID : 0,
                   .state = mouse.buttons,
                   .x = mouse.position.x,
                   .y = mouse.position.y,
                   .xrel = movement.x,
                   .yrel = movement.y}});
}

void post_button(int button, bool down, int clicks, bool by_touch) {
  post({.button = {.type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                   .windowID = runtime::mouse_window(),
                   .which = by_touch ? SDL_TOUCH_MOUSEID : 0,
                   .button = static_cast<Uint8>(button),
                   .state = static_cast<Uint8>(down),
                   .clicks = static_cast<Uint8>(clicks),
                   .x = mouse.position.x,
                   .y = mouse.position.y}});
}

void post_wheel(bool sideways, int whole_notches, float notches) {
  SDL_MouseWheelEvent wheel{.type = SDL_MOUSEWHEEL, .windowID = runtime::mouse_window()};
  (sideways ? wheel.x : wheel.y) = whole_notches;
  (sideways ? wheel.preciseX : wheel.preciseY) = notches;
#if SDL_VERSION_ATLEAST(2, 26, 0)
  wheel.mouseX = mouse.position.x;
  wheel.mouseY = mouse.position.y;
#endif
  post({.wheel = wheel});
}

void warp_mouse(SDL_Window* window, int x, int y) {
  runtime::warp_pointer(window != nullptr ? real.GetWindowID(window) : 0, {x, y});
  if (runtime::live()) {
    as_platform(real.WarpMouseInWindow, window_with(runtime::mouse_window()), mouse.position.x,
                mouse.position.y);
  }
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
  sdl.GetMouseFocus = [] { return window_with(runtime::mouse_window()); };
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
  backend.post_layout_change = [] { post({.type = SDL_KEYMAPCHANGED}); };
  backend.altgr_modifier = KMOD_RALT;
  backend.post_motion = post_motion;
  backend.post_button = post_button;
  backend.post_wheel = post_wheel;
  replace_keyboard(sdl);
  replace_mouse(sdl);
  replace_cursors(sdl);
}

}  // namespace retap::preload::sdl2
