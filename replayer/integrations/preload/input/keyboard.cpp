// The layout is that of the United States, on every machine: a take holds keys by their place.

#include "input/keyboard.hpp"

#include <array>
#include <string_view>

#include "input/events.hpp"
#include "sdl/real.hpp"
#include "video/windows.hpp"

namespace retap::preload {
namespace {

// By scancode, from SDL_SCANCODE_A and from SDL_SCANCODE_KP_DIVIDE.
constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyz1234567890\r\033\b\t -=[]\\#;'`,./";
constexpr std::string_view kShifted =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ!@#$%^&*()\r\033\b\t _+{}|~:\"~<>?";
constexpr std::string_view kKeypad = "/*-+\r1234567890.";

// By scancode, from SDL_SCANCODE_LCTRL.
constexpr std::array kModifiers{KMOD_LCTRL, KMOD_LSHIFT, KMOD_LALT, KMOD_LGUI,
                                KMOD_RCTRL, KMOD_RSHIFT, KMOD_RALT, KMOD_RGUI};

std::array<Uint8, SDL_NUM_SCANCODES> keys{};
int modifiers = KMOD_NONE;

char character_at(std::string_view row, int index) {
  return index >= 0 && index < std::ssize(row) ? row[index] : '\0';
}

SDL_Keycode key_of(SDL_Scancode scancode) {
  if (const char plain = character_at(kPlain, scancode - SDL_SCANCODE_A)) {
    return plain;
  }
  if (scancode == SDL_SCANCODE_DELETE) {
    return SDLK_DELETE;
  }
  return scancode < SDL_SCANCODE_A ? SDLK_UNKNOWN : SDL_SCANCODE_TO_KEYCODE(scancode);
}

SDL_Scancode scancode_of(SDL_Keycode key) {
  for (int number = 0; number < SDL_NUM_SCANCODES; ++number) {
    if (key_of(static_cast<SDL_Scancode>(number)) == key) {
      return static_cast<SDL_Scancode>(number);
    }
  }
  return SDL_SCANCODE_UNKNOWN;
}

char typed_by(SDL_Scancode scancode) {
  if (scancode >= SDL_SCANCODE_KP_DIVIDE) {
    return character_at(kKeypad, scancode - SDL_SCANCODE_KP_DIVIDE);
  }
  const bool capitals = scancode <= SDL_SCANCODE_Z && (modifiers & KMOD_CAPS) != 0;
  const bool shifted = ((modifiers & KMOD_SHIFT) != 0) != capitals;
  return character_at(shifted ? kShifted : kPlain, scancode - SDL_SCANCODE_A);
}

void update_modifiers(SDL_Scancode scancode, bool down) {
  if (scancode >= SDL_SCANCODE_LCTRL && scancode <= SDL_SCANCODE_RGUI) {
    const int modifier = kModifiers.at(scancode - SDL_SCANCODE_LCTRL);
    modifiers = down ? modifiers | modifier : modifiers & ~modifier;
  } else if (down && scancode == SDL_SCANCODE_CAPSLOCK) {
    modifiers ^= KMOD_CAPS;
  } else if (down && scancode == SDL_SCANCODE_NUMLOCKCLEAR) {
    modifiers ^= KMOD_NUM;
  }
}

void post_key(SDL_Scancode scancode, bool down, bool repeat) {
  post({.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP,
                .windowID = main_window_id(),
                .state = static_cast<Uint8>(down),
                .repeat = static_cast<Uint8>(repeat),
                .keysym = {scancode, key_of(scancode), static_cast<Uint16>(modifiers)}}});
  const char typed = typed_by(scancode);
  if (down && typed >= ' ' && (modifiers & KMOD_CTRL) == 0) {
    post({.text = {.type = SDL_TEXTINPUT, .windowID = main_window_id(), .text = {typed}}});
  }
}

void set_key(SDL_Scancode scancode, bool down) {
  if ((keys.at(scancode) != 0) != down) {
    keys.at(scancode) = static_cast<Uint8>(down);
    update_modifiers(scancode, down);
    post_key(scancode, down, false);
  }
}

}  // namespace

void apply_to_keyboard(const Sample& sample) {
  if (sample.control >= Control::first_key_code) return;  // SDL has no scancode for it
  const auto scancode = static_cast<SDL_Scancode>(static_cast<int>(sample.control) -
                                                  static_cast<int>(Control::first_key));
  if (sample.kind == SampleKind::unplug || sample.kind == SampleKind::gap) {
    release_keys();
  } else if (sample.kind == SampleKind::value && has_focus()) {
    set_key(scancode, sample.value != Fixed{});
  } else if (sample.kind == SampleKind::repeat && keys.at(scancode) != 0) {
    post_key(scancode, true, true);
  }
}

void release_keys() {
  for (int number = 0; number < SDL_NUM_SCANCODES; ++number) {
    set_key(static_cast<SDL_Scancode>(number), false);
  }
}

void replace_keyboard(Sdl& sdl) {
  sdl.GetKeyboardState = [](int* count) -> const Uint8* {
    give<int>(count, SDL_NUM_SCANCODES);
    return keys.data();
  };
  sdl.ResetKeyboard = release_keys;
  sdl.GetModState = [] { return static_cast<SDL_Keymod>(modifiers); };
  sdl.SetModState = [](SDL_Keymod state) { modifiers = state; };
  sdl.GetKeyFromScancode = key_of;
  sdl.GetScancodeFromKey = scancode_of;
  sdl.GetKeyboardFocus = [] { return has_focus() ? main_window() : nullptr; };
}

}  // namespace retap::preload
