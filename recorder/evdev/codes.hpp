#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

#include "retap/control.hpp"

namespace retap::inline recorder {

/// One of the kernel's event codes, such as {EV_KEY, BTN_SOUTH}.
struct EvdevCode {
  std::uint16_t type = 0;
  std::uint16_t code = 0;

  friend constexpr std::strong_ordering operator<=>(EvdevCode, EvdevCode) = default;
};

/// `BTN_SOUTH` and `EV_KEY`; `0x118` and `type 0x1e` for those that have no name.
std::string evdev_name(EvdevCode code);
std::string evdev_type_name(std::uint16_t type);

/// The reverse. Each is empty for a name that it does not know.
std::optional<std::uint16_t> evdev_type_named(std::string_view name);
std::optional<std::uint16_t> evdev_property_named(std::string_view name);
std::optional<std::uint16_t> evdev_code_named(std::uint16_t type, std::string_view name);
/// The code whose name starts so, if there is exactly one.
std::optional<std::uint16_t> evdev_code_starting(std::uint16_t type, std::string_view start);

/// What a code reads as where the device's layout does not say: a key, a mouse's button or axis, or
/// else `key.codeN`. `none` for other axes, and for the codes that tell of a touch or a tool.
Control desktop_control(EvdevCode code);

/// Where a control is on a device that follows the kernel's conventions.
struct EvdevTarget {
  EvdevCode code;
  /// -1 where the kernel's positive is our negative. A hat's direction is a button to us, and this
  /// is the axis's value while it is down.
  int sign = 1;
};

/// Empty for a control that has no code. Motion sensors and infrared dots have codes that sticks
/// and hats have too, since the kernel gives them a device of their own.
std::optional<EvdevTarget> evdev_target(Control control);

}  // namespace retap::inline recorder
