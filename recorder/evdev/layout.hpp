#pragma once

#include <map>
#include <vector>

#include "evdev/codes.hpp"
#include "evdev/description.hpp"

namespace retap {

/// The part of an axis's range that counts, and where it rests. In quarters of the range.
struct AxisSpan {
  int min = 0;
  int centre = 2;
  int max = 4;

  friend bool operator==(AxisSpan, AxisSpan) = default;
};

inline constexpr AxisSpan kFromMin{0, 0, 4};

/// How one of a device's codes reads.
struct CodeReading {
  Control control = Control::none;
  Control negative = Control::none;
  AxisSpan span{};
  bool inverted = false;
  std::int32_t per_unit = 0;
  bool rests_outside = false;  ///< outside its span it is at rest, not at the nearer end
};

using Readings = std::map<EvdevCode, CodeReading>;

struct EvdevLayout {
  DeviceKind kind = DeviceKind::joy;
  Readings readings;  ///< the codes that it lacks read as `desktop_control` says
  /// Of the axes that work several controls, such as a trigger with each half.
  std::multimap<EvdevCode, CodeReading> further_readings{};
  bool clicks_by_contact = false;  ///< a touch screen that has no `BTN_TOUCH`
};

/// Decides what kind of device this is, and which control each code stands for.
EvdevLayout find_layout(const EvdevDescription& device);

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

/// Gives a control to each of a pad's buttons that has none yet.
void add_other_pad_buttons(const EvdevDescription& device, Readings& readings);

Readings conventional_pad_readings(const EvdevDescription& device);
Readings joy_readings(const EvdevDescription& device);

}  // namespace retap
