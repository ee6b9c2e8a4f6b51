// The game's keyboard and mouse: their state, and which events a sample makes.

#include <algorithm>
#include <cassert>
#include <string>
#include <utility>

#include "runtime/internal.hpp"

namespace retap::preload::runtime {

// ---- The keyboard. It has the US layout on every machine: a take holds keys by their place ----

namespace {

constexpr int kScancodeA = 4;
constexpr int kScancodeZ = 29;
constexpr int kScancodeCapsLock = 57;
constexpr int kScancodeNumLock = 83;
constexpr int kScancodeKeypadDivide = 84;
constexpr int kScancodeLeftControl = 224;

// By scancode, from `kScancodeA` and from `kScancodeKeypadDivide`.
constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyz1234567890\r\033\b\t -=[]\\#;'`,./";
constexpr std::string_view kShifted =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ!@#$%^&*()\r\033\b\t _+{}|~:\"~<>?";
constexpr std::string_view kKeypad = "/*-+\r1234567890.";

constexpr int kEitherControl = Keyboard::kModifierKeys[0] | Keyboard::kModifierKeys[4];
constexpr int kEitherShift = Keyboard::kModifierKeys[1] | Keyboard::kModifierKeys[5];

bool has_modifier(int bits) { return (keyboard.modifiers & bits) != 0; }

char character_at(std::string_view row, int index) {
  return index >= 0 && index < std::ssize(row) ? row[index] : '\0';
}

char typed_by(int scancode) {
  if (scancode >= kScancodeKeypadDivide) {
    return character_at(kKeypad, scancode - kScancodeKeypadDivide);
  }
  const bool capitals = scancode <= kScancodeZ && has_modifier(Keyboard::kCapsLock);
  const bool shifted = has_modifier(kEitherShift) != capitals;
  return character_at(shifted ? kShifted : kPlain, scancode - kScancodeA);
}

void update_modifiers(int scancode, bool down) {
  const int index = scancode - kScancodeLeftControl;
  if (index >= 0 && index < std::ssize(Keyboard::kModifierKeys)) {
    const int bit = Keyboard::kModifierKeys[index];
    keyboard.modifiers = down ? keyboard.modifiers | bit : keyboard.modifiers & ~bit;
  } else if (down && scancode == kScancodeCapsLock) {
    keyboard.modifiers ^= Keyboard::kCapsLock;
  } else if (down && scancode == kScancodeNumLock) {
    keyboard.modifiers ^= Keyboard::kNumLock;
  }
}

void post_key_and_text(int scancode, bool down, bool repeat) {
  backend.post_key(scancode, down, repeat);
  const char typed = typed_by(scancode);
  if (down && typed >= ' ' && !has_modifier(kEitherControl)) backend.post_text(typed);
}

void set_key(int scancode, bool down) {
  if (std::exchange(keyboard.down.at(scancode), down) == down) return;
  update_modifiers(scancode, down);
  post_key_and_text(scancode, down, false);
}

}  // namespace

char key_label(int scancode) { return character_at(kPlain, scancode - kScancodeA); }

void release_keys() {
  for (int scancode = 0; scancode < kKeys; ++scancode) set_key(scancode, false);
}

void apply_to_keyboard(const Sample& sample) {
  if (sample.control >= Control::first_key_code) return;  // it has no scancode
  const int scancode = static_cast<int>(sample.control) - static_cast<int>(Control::first_key);
  if (sample.kind == SampleKind::unplug || sample.kind == SampleKind::gap) {
    release_keys();
  } else if (sample.kind == SampleKind::value && has_focus()) {
    set_key(scancode, sample.value != Fixed{});
  } else if (sample.kind == SampleKind::repeat && keyboard.down.at(scancode)) {
    post_key_and_text(scancode, true, true);
  }
}

// ---- The mouse. A pointer, such as a Wii remote's, moves it too ----

namespace {

constexpr Micros kDoubleClickTime{500'000};
constexpr int kStandardButtons = 5;

struct Click {
  int button = 0;
  Micros time{};
  int count = 0;
};

Click last_click;
Point unposted_motion;
std::array<Fixed, 4> axis_remainders{};  ///< of the relative axes, from `mouse_movex`

/// The whole units that this sample completes.
int whole_units(const Sample& sample) {
  Fixed& remainder =
      axis_remainders.at(static_cast<int>(sample.control) - static_cast<int>(Control::mouse_movex));
  const std::int64_t total = (remainder + sample.value).millionths;
  remainder = {total % Fixed::kOne};
  return static_cast<int>(total / Fixed::kOne);
}

/// A script's `click` and `move mouse to` give pixels, as values from this on.
constexpr Fixed kFirstPixel = Fixed::from_int(2);

/// Where a pointer's sample puts the mouse along its axis. The window reaches from -1 to 1, +y up.
int pixel_of(const Sample& sample) {
  const Point size = backend.window_size();
  const bool is_x = sample.control == Control::pointer_x;
  const int length = is_x ? size.x : size.y;
  if (sample.value >= kFirstPixel) {
    const auto pixel = static_cast<int>((sample.value - kFirstPixel).millionths / Fixed::kOne);
    if (pixel < length) return pixel;
    refuse(std::string("the script points at ") + (is_x ? "x " : "y ") + std::to_string(pixel) +
           ", outside its window of " + std::to_string(size.x) + " by " + std::to_string(size.y) +
           " pixels");
  }
  const Fixed value = is_x ? sample.value : -sample.value;
  return static_cast<int>(((value.millionths + Fixed::kOne) * (length - 1) + Fixed::kOne) /
                          (2 * Fixed::kOne));
}

void set_button(int button, bool down, Micros time) {
  assert(button >= 1 && button <= kMouseButtons);
  const std::uint32_t bit = 1U << (button - 1);
  if (((mouse.buttons & bit) != 0) == down) return;
  flush_mouse_motion();
  mouse.buttons ^= bit;
  if (down) {
    const bool again = last_click.button == button && time - last_click.time < kDoubleClickTime;
    last_click = {button, time, again ? last_click.count + 1 : 1};
  }
  backend.post_button(button, down, last_click.button == button ? last_click.count : 1);
}

void change_mouse_control(const Sample& sample) {
  const Control control = sample.control;
  if (control == Control::mouse_movex) {
    unposted_motion.x += whole_units(sample);
  } else if (control == Control::mouse_movey) {
    unposted_motion.y += whole_units(sample);
  } else if (control == Control::pointer_x) {
    unposted_motion.x = pixel_of(sample) - mouse.position.x;
  } else if (control == Control::pointer_y) {
    unposted_motion.y = pixel_of(sample) - mouse.position.y;
  } else if (control == Control::mouse_wheelx || control == Control::mouse_wheely) {
    backend.post_wheel(control == Control::mouse_wheelx, whole_units(sample),
                       static_cast<float>(sample.value.to_double()));
  } else {
    for (int button = 1; button <= kMouseButtons; ++button) {
      if (control == mouse_button(button)) set_button(button, sample.value != Fixed{}, sample.time);
    }
  }
}

}  // namespace

void apply_to_mouse(const Sample& sample) {
  if (sample.kind == SampleKind::unplug || sample.kind == SampleKind::gap) {
    release_mouse_buttons();
  } else if (sample.kind == SampleKind::value) {
    change_mouse_control(sample);
  }
}

void flush_mouse_motion() {
  const Point wanted = std::exchange(unposted_motion, {});
  if (wanted == Point{}) return;
  const Point from = mouse.position;
  const Point to = mouse.position = within_window({from.x + wanted.x, from.y + wanted.y});
  const Point moved = mouse.relative ? wanted : Point{to.x - from.x, to.y - from.y};
  mouse.unread = {mouse.unread.x + moved.x, mouse.unread.y + moved.y};
  backend.post_motion(moved);
}

void release_mouse_buttons() {
  for (int button = 1; button <= kStandardButtons; ++button) set_button(button, false, {});
}

Point within_window(Point point) {
  const Point size = backend.window_size();
  return {std::clamp(point.x, 0, size.x - 1), std::clamp(point.y, 0, size.y - 1)};
}

void place_pointer(Point position) {
  mouse.position = within_window(position);
  restart_pointer_capture();
}

void set_relative_mouse(bool relative) {
  mouse.relative = relative;
  restart_pointer_capture();
}

}  // namespace retap::preload::runtime
