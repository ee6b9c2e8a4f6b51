#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <tuple>

#include "retap/control.hpp"

// Small sets of devices and axes as bit masks, and how controls relate.
namespace retap {

inline constexpr std::size_t kDeviceKinds = 5;
inline constexpr std::size_t kControls = static_cast<std::size_t>(Control::end);

/// Devices of one kind: a bit for each number.
using DeviceSet = std::uint16_t;
inline constexpr DeviceSet kEveryDevice = 0xffff;

constexpr DeviceSet device_bit(DeviceId device) {
  assert(device.number >= 1 && device.number <= kMaxDevicesOfAKind);
  return static_cast<DeviceSet>(1U << (device.number - 1));
}
constexpr bool has_device(DeviceSet set, DeviceId device) {
  return (set & device_bit(device)) != 0;
}
constexpr void set_device(DeviceSet& set, DeviceId device, bool member) {
  set = static_cast<DeviceSet>(member ? set | device_bit(device) : set & ~device_bit(device));
}

constexpr std::size_t index_of(DeviceKind kind) { return static_cast<std::size_t>(kind); }
constexpr std::size_t index_of(Control control) { return static_cast<std::size_t>(control); }

/// A device's axes: a bit for each slot.
using AxisSet = std::uint32_t;
inline constexpr std::size_t kAxisSlots = 28;

/// The control in slot 0, by kind of device.
inline constexpr std::array<Control, kDeviceKinds> kFirstAxes{
    Control::pad_leftx, Control::first_joy_axis, Control::none, Control::mouse_movex,
    Control::pointer_x};

/// Where a device keeps the value of one of its axes.
struct AxisSlot {
  int index = -1;  ///< negative for a button
  DeviceKind kind = DeviceKind::pad;

  [[nodiscard]] constexpr bool is_axis() const { return index >= 0; }
  [[nodiscard]] constexpr AxisSet bit() const { return AxisSet{1} << index; }
};

constexpr AxisSlot axis_slot(Control control) {
  const auto from = [control](Control first, DeviceKind kind) {
    return AxisSlot{static_cast<int>(control) - static_cast<int>(first), kind};
  };
  if (control <= Control::pad_gyroz) return from(Control::pad_leftx, DeviceKind::pad);
  if (control <= Control::mouse_wheely) return from(Control::mouse_movex, DeviceKind::mouse);
  if (control <= Control::pointer_dot2y) return from(Control::pointer_x, DeviceKind::pointer);
  if (control < Control::first_joy_hat) return from(Control::first_joy_axis, DeviceKind::joy);
  if (control < Control::first_pad_finger_axis || control >= Control::end) return {};
  // These came later, and have the slots after their device's other axes.
  constexpr int kPadAxes = 12;
  constexpr int kPointerAxes = 6;
  if (control < Control::first_finger)
    return from(nth(Control::first_pad_finger_axis, -kPadAxes), DeviceKind::pad);
  if (control < Control::first_finger_axis) return {};
  return from(nth(Control::first_finger_axis, -kPointerAxes), DeviceKind::pointer);
}

constexpr bool is_digital(const ControlRef& control) {
  return !axis_slot(control.parts[0]).is_axis();
}

/// A direction of four buttons: a pad's d-pad, a hat, or keys such as WASD.
constexpr bool is_dpad_sector(const ControlRef& control) {
  return control.sector && is_digital(control);
}

/// A direction of the mouse's wheel, which each notch presses and releases.
constexpr bool is_notch(const ControlRef& control) {
  return control.sector && control.parts[0] == Control::mouse_wheelx;
}

/// Whether it is down or up with no threshold.
constexpr bool is_switch(const ControlRef& control) {
  return is_digital(control) || is_notch(control);
}

/// Each is -1, 0 or 1, and +y is up.
struct Heading {
  int x = 0;
  int y = 0;

  friend constexpr bool operator==(Heading, Heading) = default;
};

constexpr Heading heading_of(Sector sector) {
  constexpr std::array<int, 8> kX{1, 1, 0, -1, -1, -1, 0, 1};
  const auto eighths = static_cast<std::size_t>(sector);
  return {kX[eighths], kX[(eighths + 6) % 8]};
}

/// Whether a d-pad's direction has this one of its `parts` down.
constexpr bool needs_side(Sector sector, std::size_t part) {
  const auto [x, y] = heading_of(sector);
  return std::array{y == 1, y == -1, x == -1, x == 1}[part];
}

/// Whether the button is any of the four that a d-pad's direction is read from.
constexpr bool has_side(const ControlRef& control, Control button) {
  return is_dpad_sector(control) && std::ranges::count(control.parts, button) != 0;
}

/// Whether the button is down while the digital control is.
constexpr bool needs_button(const ControlRef& control, Control button) {
  for (std::size_t part = 0; part < control.count; ++part) {
    if (control.parts[part] == button) return !control.sector || needs_side(*control.sector, part);
  }
  return false;
}

constexpr AxisSet axes_of(const ControlRef& control) {
  if (is_notch(control))
    return axis_slot(control.parts[heading_of(*control.sector).x != 0 ? 0 : 1]).bit();
  AxisSet axes = 0;
  for (std::size_t i = 0; i < control.count; ++i) {
    const AxisSlot slot = axis_slot(control.parts[i]);
    if (slot.is_axis()) axes |= slot.bit();
  }
  return axes;
}

/// A control as the key of a map.
using ControlKey = std::tuple<std::array<Control, 4>, DeviceId, std::optional<Sector>>;

constexpr ControlKey key_of(const ControlRef& control) {
  return {control.parts, control.device, control.sector};
}

constexpr ControlRef on_device(ControlRef control, DeviceId device) {
  control.device = device;
  return control;
}

/// Whether both are the same button, or share an axis, whatever their devices' numbers. A sector
/// shares its stick's axes, or the buttons that it needs, but not with its other sectors.
constexpr bool share_a_part(const ControlRef& a, const ControlRef& b) {
  if (a.device.kind != b.device.kind) return false;
  if (a.sector && b.sector && a.parts == b.parts) return a.sector == b.sector;
  if (!is_digital(a) || !is_digital(b)) return (axes_of(a) & axes_of(b)) != 0;
  return std::ranges::any_of(
      a.parts, [&](Control part) { return needs_button(a, part) && needs_button(b, part); });
}

}  // namespace retap
