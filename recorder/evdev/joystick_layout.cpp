#include <linux/input.h>

#include <algorithm>
#include <utility>

#include "evdev/layout.hpp"

namespace retap {
namespace {

constexpr std::uint16_t kSony = 0x054c;

/// Some drivers put analog controls on a hat's codes. These are the signs that SDL goes by.
bool is_digital_hat(const EvdevDescription& device, std::uint16_t x) {
  bool found = false;
  bool three_values = true;
  bool unfiltered = true;
  for (const auto& [code, axis] : device.absolute) {
    if (code == x || code == x + 1) {
      found = true;
      three_values = three_values && axis.min == -1 && axis.max == 1;
      unfiltered = unfiltered && axis.fuzz == 0 && axis.flat == 0 && axis.resolution == 0;
    }
  }
  return found && (three_values || unfiltered);
}

void add_conventional(Control first, Control last, Readings& readings) {
  for (Control control = first; control <= last; control = nth(control, 1)) {
    if (const auto target = evdev_target(control)) {
      CodeReading& reading = readings[target->code];
      const bool hat = target->code.type == EV_ABS && control >= Control::first_joy_hat;
      (hat && target->sign < 0 ? reading.negative : reading.control) = control;
      reading.inverted = !hat && target->sign < 0;
    }
  }
}

/// The first of `codes` that the device has, else its button.
void add_trigger(const EvdevDescription& device, Control trigger,
                 std::initializer_list<std::uint16_t> codes, std::uint16_t button,
                 Readings& readings) {
  for (const std::uint16_t code : codes) {
    if (device.absolute.contains(code) && !readings.contains({EV_ABS, code})) {
      readings[{EV_ABS, code}] = {.control = trigger, .span = CodeReading::Span::from_min};
      return;
    }
  }
  readings[{EV_KEY, button}] = {trigger};
}

/// Pads made for Android have their right stick where others have their triggers.
bool right_stick_is_on_z(const EvdevDescription& device) {
  const auto& axes = device.absolute;
  if (axes.contains(ABS_RX) || axes.contains(ABS_RY)) {
    return false;
  }
  const auto rests_in_the_middle = [&axes](std::uint16_t code) {
    const auto axis = axes.find(code);
    return axis != axes.end() && axis->second.value.value_or(axis->second.min) > axis->second.min;
  };
  return axes.contains(ABS_GAS) || axes.contains(ABS_BRAKE) ||
         (rests_in_the_middle(ABS_Z) && rests_in_the_middle(ABS_RZ));
}

void add_dpad(const EvdevDescription& device, Readings& readings) {
  if (device.keys.contains(BTN_DPAD_UP)) {
    return;
  }
  readings[{EV_ABS, ABS_HAT0X}] = {Control::pad_dpright, Control::pad_dpleft};
  readings[{EV_ABS, ABS_HAT0Y}] = {Control::pad_dpdown, Control::pad_dpup};
  if (!device.absolute.contains(ABS_HAT0X) && !device.absolute.contains(ABS_HAT0Y)) {
    // xpad's wireless pads and dance mats, on which opposite directions can be down together.
    readings[{EV_KEY, BTN_TRIGGER_HAPPY1}] = {Control::pad_dpleft};
    readings[{EV_KEY, BTN_TRIGGER_HAPPY2}] = {Control::pad_dpright};
    readings[{EV_KEY, BTN_TRIGGER_HAPPY3}] = {Control::pad_dpup};
    readings[{EV_KEY, BTN_TRIGGER_HAPPY4}] = {Control::pad_dpdown};
  }
}

}  // namespace

JoystickNumbers joystick_numbers(const EvdevDescription& device) {
  JoystickNumbers numbers;
  const auto first_button = device.keys.lower_bound(BTN_JOYSTICK);
  numbers.buttons.assign(first_button, device.keys.end());
  numbers.buttons.insert(numbers.buttons.end(), device.keys.begin(), first_button);
  for (std::uint16_t x = ABS_HAT0X; x <= ABS_HAT3X; x += 2) {
    if (is_digital_hat(device, x)) {
      numbers.hats.push_back(x);
    }
  }
  for (const auto& [code, axis] : device.absolute) {
    if (std::ranges::count(numbers.hats, code & ~1) == 0) {
      numbers.axes.push_back(code);
    }
  }
  return numbers;
}

Readings conventional_pad_readings(const EvdevDescription& device) {
  Readings readings;
  add_conventional(Control::pad_a, Control::pad_righty, readings);
  // BTN_X is also BTN_NORTH. Most drivers follow xpad and go by the letter; Sony's go by the place.
  if (device.vendor == kSony) {
    std::swap(readings[{EV_KEY, BTN_X}], readings[{EV_KEY, BTN_Y}]);
  }
  if (right_stick_is_on_z(device)) {
    readings[{EV_ABS, ABS_Z}] = readings[{EV_ABS, ABS_RX}];
    readings[{EV_ABS, ABS_RZ}] = readings[{EV_ABS, ABS_RY}];
  }
  add_trigger(device, Control::pad_lefttrigger, {ABS_HAT2Y, ABS_BRAKE, ABS_Z}, BTN_TL2, readings);
  add_trigger(device, Control::pad_righttrigger, {ABS_HAT2X, ABS_GAS, ABS_RZ}, BTN_TR2, readings);
  add_dpad(device, readings);
  return readings;
}

Readings joy_readings(const EvdevDescription& device) {
  Readings readings;
  if (device.partial) {
    add_conventional(Control::first_joy_button, nth(Control::first_joy_hat, 4 * kJoyHats - 1),
                     readings);
    return readings;
  }
  const JoystickNumbers numbers = joystick_numbers(device);
  for (int i = 0; i < kJoyButtons && i < std::ssize(numbers.buttons); ++i) {
    readings[{EV_KEY, numbers.buttons[i]}] = {nth(Control::first_joy_button, i)};
  }
  for (int i = 0; i < kJoyAxes && i < std::ssize(numbers.axes); ++i) {
    readings[{EV_ABS, numbers.axes[i]}] = {nth(Control::first_joy_axis, i)};
  }
  Control up = Control::first_joy_hat;
  for (const std::uint16_t x : numbers.hats) {
    readings[{EV_ABS, static_cast<std::uint16_t>(x + 1)}] = {nth(up, 1), up};
    readings[{EV_ABS, x}] = {nth(up, 3), nth(up, 2)};
    up = nth(up, 4);
  }
  return readings;
}

}  // namespace retap
