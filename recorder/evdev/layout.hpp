#pragma once

#include <map>
#include <vector>

#include "evdev/codes.hpp"
#include "evdev/description.hpp"

namespace retap::inline recorder {

/// The part of an axis's range that counts, and where it rests. In quarters of the range.
struct AxisSpan {
  int min = 0;
  int centre = 2;
  int max = 4;

  friend bool operator==(AxisSpan, AxisSpan) = default;
};

inline constexpr AxisSpan kFromMin{0, 0, 4};

/// Which control one of a device's codes stands for, and how.
struct CodeMapping {
  Control control = Control::none;
  Control negative = Control::none;
  AxisSpan span{};
  bool inverted = false;
  std::int32_t per_unit = 0;
  bool rests_outside = false;  ///< outside its span it is at rest, not at the nearer end
};

using CodeMappings = std::map<EvdevCode, CodeMapping>;

struct EvdevLayout {
  DeviceKind kind = DeviceKind::joy;
  CodeMappings mappings;  ///< the codes that it lacks read as `desktop_control` says
  /// Of the axes that work several controls, such as a trigger with each half.
  std::multimap<EvdevCode, CodeMapping> extra_mappings{};
  bool clicks_by_contact = false;  ///< a touch screen, for as long as it sends no `BTN_TOUCH`
  bool lists_touch = false;
  bool hovers = false;  ///< so only `BTN_TOUCH` says that it is touched
};

/// Decides what kind of device this is, and which control each code stands for.
EvdevLayout find_layout(const EvdevDescription& device);

/// The likeliest range of an axis that nothing describes, from the values that it took.
EvdevAxis guess_evdev_axis(std::uint16_t code, std::int32_t lowest, std::int32_t highest);

/// Whether it is the node that a pad's accelerometer and gyro have to themselves.
bool are_motion_sensors(const EvdevDescription& device);

/// The codes behind SDL's numbers for a joystick's buttons, axes and hats (a hat's x).
struct JoystickNumbers {
  std::vector<std::uint16_t> buttons;
  std::vector<std::uint16_t> axes;
  std::vector<std::uint16_t> hats;
};

JoystickNumbers joystick_numbers(const EvdevDescription& device);

/// Whether a driver gave the buttons their codes by what they are. The generic HID driver numbers
/// them in a row instead, so that the third is `BTN_C`.
bool has_named_buttons(const EvdevDescription& device);

/// The last extras are for the hats that are not a pad's direction pad: up, down, left and right.
inline constexpr Control kFirstPadHat = nth(Control::first_pad_extra, kPadExtras - 4 * kJoyHats);

constexpr bool is_dpad(Control control) {
  return control >= Control::pad_dpup && control <= Control::pad_dpright;
}

}  // namespace retap::inline recorder
