#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace retap {

enum class DeviceKind : std::uint8_t { pad, joy, key, mouse, pointer };

inline constexpr int kMaxPlayers = 8;
inline constexpr int kMaxDevicesOfAKind = 16;

/// `pad2` is {pad, 2}. Numbers run from 1 to `kMaxDevicesOfAKind`, and `pad` is `pad1`.
struct DeviceId {
  DeviceKind kind = DeviceKind::pad;
  std::uint8_t number = 1;

  friend constexpr std::strong_ordering operator<=>(DeviceId, DeviceId) = default;
};

inline constexpr int kJoyButtons = 128;
inline constexpr int kJoyAxes = 16;
inline constexpr int kJoyHats = 4;
inline constexpr int kKeys = 512;
inline constexpr int kKeyCodes = 768;
inline constexpr int kPadExtras = 128;
inline constexpr int kMouseButtons = 16;
inline constexpr int kFingers = 10;
inline constexpr int kPadFingers = 2;

// clang-format off
/// One button or one axis. Pad buttons and axes are in SDL's order.
enum class Control : std::uint16_t {
  none,
  pad_a, pad_b, pad_x, pad_y, pad_back, pad_guide, pad_start, pad_leftstick, pad_rightstick,
  pad_leftshoulder, pad_rightshoulder, pad_dpup, pad_dpdown, pad_dpleft, pad_dpright,
  pad_misc1, pad_paddle1, pad_paddle2, pad_paddle3, pad_paddle4, pad_touchpad,
  pad_leftx, pad_lefty, pad_rightx, pad_righty,  // -1 to 1, +y up
  pad_lefttrigger, pad_righttrigger,             // 0 at rest, to 1
  pad_accelx, pad_accely, pad_accelz,            // in g; +x right, +y up, +z towards the player
  pad_gyrox, pad_gyroy, pad_gyroz,               // degrees a second, anticlockwise
  mouse_left, mouse_middle, mouse_right, mouse_x1, mouse_x2,
  mouse_movex, mouse_movey,                      // relative, in counts; +y towards the user
  mouse_wheelx, mouse_wheely,                    // relative, in notches; +y away from the user
  pointer_x, pointer_y,                          // -1 to 1, +y up
  pointer_dot1x, pointer_dot1y, pointer_dot2x, pointer_dot2y,  // an infrared camera's view, likewise
  mouse_x3,                                      // and the mouse's further buttons, to x13
  first_joy_button = 64,
  first_joy_axis = first_joy_button + kJoyButtons,  // -1 to 1
  first_joy_hat = first_joy_axis + kJoyAxes,        // four buttons a hat: up, down, left, right
  first_key = 256,
  first_key_code = first_key + kKeys,               // keys with no scancode, by Linux's code
  first_pad_extra = first_key_code + kKeyCodes,     // buttons outside the standard layout
  first_pad_finger = first_pad_extra + kPadExtras,  // on a pad's touchpad: down while it touches
  first_pad_finger_axis = first_pad_finger + kPadFingers,  // x and y of each: -1 to 1, +y up
  first_finger = first_pad_finger_axis + 2 * kPadFingers,  // on a touch screen, likewise
  first_finger_axis = first_finger + kFingers,
  // Which of a game's windows has the mouse, or 0, and which the keyboard. They count from 1.
  pointer_window = first_finger_axis + 2 * kFingers, pointer_focus,
  end,
};
// clang-format on

/// The control `steps` places after `first`: `nth(Control::first_joy_button, 7)` is `joy.button7`.
constexpr Control nth(Control first, int steps) {
  return static_cast<Control>(static_cast<int>(first) + steps);
}

/// The key with this SDL scancode.
constexpr Control key_control(int scancode) { return nth(Control::first_key, scancode); }

/// The mouse's button with this number of SDL's, which counts from 1; `none` past the last.
constexpr Control mouse_button(int number) {
  if (number < 1 || number > kMouseButtons) return Control::none;
  return number <= 5 ? nth(Control::mouse_left, number - 1) : nth(Control::mouse_x3, number - 6);
}

/// Whether it is a finger's touch or place, on a screen or on a pad's touchpad.
constexpr bool is_finger(Control control) {
  return control >= Control::first_pad_finger && control < Control::pointer_window;
}

enum class ControlType : std::uint8_t { button, absolute, relative };

/// A direction of a stick, a d-pad or a wheel: a 45° slice, anticlockwise from the right.
enum class Sector : std::uint8_t {
  right,
  up_right,
  up,
  up_left,
  left,
  down_left,
  down,
  down_right
};

/// What a name such as `pad2.a`, `pad.lstick` or `pad.lstick:down` stands for.
struct ControlRef {
  DeviceId device;
  std::array<Control, 4> parts{};  ///< x first; of a d-pad, the buttons up, down, left and right
  std::uint8_t count = 0;          ///< of `parts`
  std::optional<Sector> sector;

  friend bool operator==(const ControlRef&, const ControlRef&) = default;
};

ControlType control_type(Control control);
DeviceKind device_kind(Control control);

/// Both ignore letter case, and are empty for an unknown name.
std::optional<ControlRef> parse_control(std::string_view name);
std::optional<DeviceId> parse_device(std::string_view name);

/// Device number 1 is left out: `pad`, `pad2`, `pad.a`, `pad2.lstick:down`.
std::string device_name(DeviceId device);
std::string control_name(const ControlRef& control);
std::string control_name(DeviceId device, Control control);

}  // namespace retap
