#pragma once

#include <map>
#include <string>
#include <vector>

#include "evdev/codes.hpp"
#include "evdev/description.hpp"

namespace retap {

/// How one of a device's codes reads.
struct CodeReading {
  /// The part of an axis's range that counts, and so where it rests.
  enum class Span : std::uint8_t { both_ways, from_min, from_max, upper_half, lower_half };

  Control control = Control::none;
  Control negative = Control::none;
  Span span = Span::both_ways;
  bool inverted = false;
  std::int32_t per_unit = 0;
};

using Readings = std::map<EvdevCode, CodeReading>;

struct EvdevLayout {
  DeviceKind kind = DeviceKind::joy;
  Readings readings;  ///< the codes that it lacks read as `desktop_control` says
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

/// The device's line in SDL's game controller database; empty if it has none.
std::string find_sdl_mapping(const EvdevDescription& device);

Readings mapped_pad_readings(const EvdevDescription& device, std::string_view sdl_mapping);
Readings conventional_pad_readings(const EvdevDescription& device);
Readings joy_readings(const EvdevDescription& device);

}  // namespace retap
