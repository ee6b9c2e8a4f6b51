#include "evdev/layout.hpp"

#include <algorithm>

#include "evdev/kernel_codes.hpp"
#include "evdev/sdl_mapping.hpp"

namespace retap {
namespace {

constexpr std::uint16_t kNintendo = 0x057e;
constexpr std::string_view kWiiAccelerometer = "Nintendo Wii Remote Accelerometer";

bool has_key_in(const EvdevDescription& device, std::uint16_t first, std::uint16_t last) {
  const auto found = device.keys.lower_bound(first);
  return found != device.keys.end() && *found <= last;
}

bool has_axis_in(const EvdevDescription& device, std::uint16_t first, std::uint16_t last) {
  const auto found = device.absolute.lower_bound(first);
  return found != device.absolute.end() && found->first <= last;
}

/// Three axes from `first_code`, whose resolution is counts for a g or for a degree a second.
void add_sensor(const EvdevDescription& device, std::uint16_t first_code, Control x,
                Readings& readings) {
  for (std::uint16_t step = 0; step < 3; ++step) {
    const auto axis = device.absolute.find(first_code + step);
    if (axis == device.absolute.end() || axis->second.resolution <= 0) {
      continue;
    }
    // Nintendo's driver has x away from the player, y to the left and z up.
    const bool turned = device.vendor == kNintendo;
    readings[{kEvAbs, axis->first}] = {.control = nth(x, turned ? (step + 2) % 3 : step),
                                       .inverted = turned && step < 2,
                                       .per_unit = axis->second.resolution};
  }
}

Readings sensor_readings(const EvdevDescription& device) {
  Readings readings;
  add_sensor(device, kAbsX, Control::pad_accelx, readings);
  add_sensor(device, kAbsRx, Control::pad_gyrox, readings);
  return readings;
}

Readings wii_accelerometer_readings() {
  constexpr std::int32_t kCountsPerG = 100;  // nominal: the driver does not calibrate
  return {{{kEvAbs, kAbsRx},
           {.control = Control::pad_accelx, .inverted = true, .per_unit = kCountsPerG}},
          {{kEvAbs, kAbsRy}, {.control = Control::pad_accelz, .per_unit = kCountsPerG}},
          {{kEvAbs, kAbsRz}, {.control = Control::pad_accely, .per_unit = kCountsPerG}}};
}

Readings wii_camera_readings() {
  Readings readings;
  for (int part = 0; part < 4; ++part) {
    const Control control = nth(Control::pointer_dot1x, part);
    readings[evdev_target(control)->code] = {control};
  }
  return readings;
}

bool is_pointer(const EvdevDescription& device) {
  return has_axis_in(device, kAbsMtSlot, kAbsMtToolY) ||
         (has_axis_in(device, kAbsX, kAbsY) &&
          (has_key_in(device, kBtnDigi, kBtnToolQuadtap) || device.keys.contains(kBtnLeft) ||
           device.properties.contains(kInputPropDirect) || device.absolute.contains(kAbsPressure)));
}

EvdevLayout pointer_layout(const EvdevDescription& device) {
  // The kernel repeats the oldest finger's place as ABS_X and ABS_Y, where a driver asks it to.
  // It then sends BTN_TOUCH too.
  const bool has_touch = device.keys.contains(kBtnTouch);
  const bool single = has_axis_in(device, kAbsX, kAbsY) &&
                      (has_touch || !has_axis_in(device, kAbsMtPositionX, kAbsMtPositionY));
  const std::uint16_t x = single ? kAbsX : kAbsMtPositionX;
  const std::uint16_t y = single ? kAbsY : kAbsMtPositionY;
  Readings readings{{{kEvAbs, x}, {Control::pointer_x}},
                    {{kEvAbs, y}, {.control = Control::pointer_y, .inverted = true}}};
  readings[{kEvKey, kBtnStylus}] = {Control::mouse_middle};
  readings[{kEvKey, kBtnStylus2}] = {Control::mouse_right};
  // Touching a screen clicks, as does a pen's tip; touching a touchpad does not.
  const bool clicks =
      device.properties.contains(kInputPropDirect) || device.keys.contains(kBtnToolPen) ||
      !(device.keys.contains(kBtnLeft) || device.properties.contains(kInputPropPointer));
  if (clicks) readings[{kEvKey, kBtnTouch}] = {Control::mouse_left};
  return {.kind = DeviceKind::pointer,
          .readings = std::move(readings),
          .clicks_by_contact = clicks && !has_touch};
}

/// A wheel that has both kinds of code reports each turn twice, so only its notches count.
Readings fine_wheel_readings(const EvdevDescription& device) {
  constexpr std::int32_t kCountsPerNotch = 120;
  Readings readings;
  if (!device.relative.contains(kRelWheel) && device.relative.contains(kRelWheelHiRes)) {
    readings[{kEvRel, kRelWheelHiRes}] = {.control = Control::mouse_wheely,
                                          .per_unit = kCountsPerNotch};
  }
  if (!device.relative.contains(kRelHwheel) && device.relative.contains(kRelHwheelHiRes)) {
    readings[{kEvRel, kRelHwheelHiRes}] = {.control = Control::mouse_wheelx,
                                           .per_unit = kCountsPerNotch};
  }
  return readings;
}

bool has_pad_buttons(const EvdevDescription& device) {
  return has_key_in(device, kBtnGamepad, device.partial ? kBtnThumbr : kBtnGamepad) ||
         has_key_in(device, kBtnDpadUp, kBtnDpadRight);
}

bool has_joystick_buttons(const EvdevDescription& device) {
  return has_key_in(device, kBtnJoystick, kBtnThumbr) ||
         has_key_in(device, kBtnTriggerHappy, kBtnTriggerHappy40);
}

bool is_joystick(const EvdevDescription& device) {
  const bool buttons = has_pad_buttons(device) || has_key_in(device, kBtnJoystick, kBtnThumbr);
  // Keyboards and mice often claim a joystick's buttons or a hat, which they never use.
  if (has_key_in(device, kKey1, kKeySpace) || device.relative.contains(kRelX)) {
    return buttons && (device.partial || has_axis_in(device, kAbsX, kAbsY));
  }
  return buttons || (!is_pointer(device) &&
                     (has_joystick_buttons(device) || has_axis_in(device, kAbsX, kAbsHat3Y)));
}

EvdevLayout joystick_layout(const EvdevDescription& device) {
  std::optional<EvdevLayout> pad = device.partial ? std::nullopt : find_mapped_layout(device);
  const bool only_sticks_moved = device.partial && !has_joystick_buttons(device) &&
                                 !has_axis_in(device, kAbsThrottle, kAbsWheel);
  if (!pad && (has_pad_buttons(device) || only_sticks_moved)) {
    pad = {.kind = DeviceKind::pad, .readings = conventional_pad_readings(device)};
  }
  if (!pad) return {.kind = DeviceKind::joy, .readings = joy_readings(device)};
  add_other_pad_buttons(device, pad->readings);
  return *pad;
}

DeviceKind desktop_kind(const EvdevDescription& device) {
  if (device.relative.contains(kRelX) || device.relative.contains(kRelY)) {
    return DeviceKind::mouse;
  }
  if (has_key_in(device, kKeyEsc, kBtnMisc - 1)) {
    return DeviceKind::key;
  }
  const bool mouse = !device.relative.empty() || has_key_in(device, kBtnMouse, kBtnTask);
  return mouse ? DeviceKind::mouse : DeviceKind::key;
}

}  // namespace

bool are_motion_sensors(const EvdevDescription& device) {
  return device.properties.contains(kInputPropAccelerometer) || device.name == kWiiAccelerometer;
}

EvdevLayout find_layout(const EvdevDescription& device) {
  if (device.name == "Nintendo Wii Remote IR") {
    return {.kind = DeviceKind::pointer, .readings = wii_camera_readings()};
  }
  if (are_motion_sensors(device)) {
    return {DeviceKind::pad, device.name == kWiiAccelerometer ? wii_accelerometer_readings()
                                                              : sensor_readings(device)};
  }
  if (is_joystick(device)) {
    return joystick_layout(device);
  }
  if (is_pointer(device) && !device.relative.contains(kRelX)) {
    return pointer_layout(device);
  }
  return {.kind = desktop_kind(device), .readings = fine_wheel_readings(device)};
}

}  // namespace retap
