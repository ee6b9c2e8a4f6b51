#include <algorithm>
#include <utility>

#include "evdev/kernel_codes.hpp"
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
      const bool hat = target->code.type == kEvAbs && control >= Control::first_joy_hat;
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
    if (device.absolute.contains(code) && !readings.contains({kEvAbs, code})) {
      readings[{kEvAbs, code}] = {.control = trigger, .span = kFromMin};
      return;
    }
  }
  readings[{kEvKey, button}] = {trigger};
}

/// Pads made for Android have their right stick where others have their triggers.
bool right_stick_is_on_z(const EvdevDescription& device) {
  const auto& axes = device.absolute;
  if (axes.contains(kAbsRx) || axes.contains(kAbsRy)) {
    return false;
  }
  const auto rests_in_the_middle = [&axes](std::uint16_t code) {
    const auto axis = axes.find(code);
    return axis != axes.end() && axis->second.value.value_or(axis->second.min) > axis->second.min;
  };
  return axes.contains(kAbsGas) || axes.contains(kAbsBrake) ||
         (rests_in_the_middle(kAbsZ) && rests_in_the_middle(kAbsRz));
}

/// Some drivers report a direction both on a hat and as a button, which makes one press.
void add_dpad(const EvdevDescription& device, Readings& readings) {
  const auto hat = device.absolute.find(kAbsHat0X);
  const bool has_buttons = device.keys.contains(kBtnDpadUp);
  if (!has_buttons || (hat != device.absolute.end() && hat->second.max == 1)) {
    readings[{kEvAbs, kAbsHat0X}] = {Control::pad_dpright, Control::pad_dpleft};
    readings[{kEvAbs, kAbsHat0Y}] = {Control::pad_dpdown, Control::pad_dpup};
  }
  // xpad's wireless pads and dance mats, on which opposite directions can be down together.
  const bool has_hat = hat != device.absolute.end() || device.absolute.contains(kAbsHat0Y);
  const bool like_xpad = has_named_buttons(device) && device.keys.contains(kBtnTriggerHappy4) &&
                         !device.keys.contains(kBtnTriggerHappy9);
  if (!has_buttons && (!has_hat || like_xpad)) {
    readings[{kEvKey, kBtnTriggerHappy1}] = {Control::pad_dpleft};
    readings[{kEvKey, kBtnTriggerHappy2}] = {Control::pad_dpright};
    readings[{kEvKey, kBtnTriggerHappy3}] = {Control::pad_dpup};
    readings[{kEvKey, kBtnTriggerHappy4}] = {Control::pad_dpdown};
  }
}

/// For a pad whose own list is not known: first as the generic HID driver would number them.
std::vector<std::uint16_t> usual_pad_buttons() {
  std::vector<std::uint16_t> codes;
  for (const auto& [first, last] : {std::pair<int, int>{kBtnGamepad, kBtnDigi - 1},
                                    {kBtnTriggerHappy1, kBtnTriggerHappy40},
                                    {kBtnJoystick, kBtnDead},
                                    {kBtn0, kBtn9},
                                    {kBtnGearDown, kBtnGearUp}}) {
    for (int code = first; code <= last; ++code) codes.push_back(static_cast<std::uint16_t>(code));
  }
  return codes;
}

bool is_dpad(Control control) {
  return control >= Control::pad_dpup && control <= Control::pad_dpright;
}

/// What a mapping leaves out may still follow the kernel's conventions.
void add_unmapped(const EvdevDescription& device, Readings& readings) {
  const Readings mapped = readings;
  for (const auto& [code, usual] : conventional_pad_readings(device)) {
    const Control control = usual.control;
    const bool is_taken = std::ranges::any_of(
        mapped, [control](const auto& entry) { return entry.second.control == control; });
    const bool applies = code.type == kEvAbs
                             ? is_dpad(control) && is_digital_hat(device, kAbsHat0X)
                             : (code.code >= kBtnDpadUp && code.code <= kBtnDpadRight) ||
                                   (has_named_buttons(device) && (is_dpad(control) || !is_taken));
    if (applies) readings.try_emplace(code, usual);
  }
}

}  // namespace

bool has_named_buttons(const EvdevDescription& device) {
  return device.keys.contains(kBtnA) && device.keys.contains(kBtnStart) &&
         !device.keys.contains(kBtnC);
}

void add_other_pad_buttons(const EvdevDescription& device, Readings& readings) {
  add_unmapped(device, readings);
  // These only repeat that an analog trigger is pulled.
  for (const auto& [code, trigger] :
       {std::pair<std::uint16_t, Control>{kBtnTl2, Control::pad_lefttrigger},
        {kBtnTr2, Control::pad_righttrigger}}) {
    const bool is_analog = std::ranges::any_of(readings, [trigger = trigger](const auto& entry) {
      return entry.first.type == kEvAbs && entry.second.control == trigger;
    });
    if (is_analog) readings.try_emplace({kEvKey, code});
  }
  const std::vector<std::uint16_t> buttons =
      device.partial ? usual_pad_buttons() : joystick_numbers(device).buttons;
  for (int number = 0; number < kPadExtras && number < std::ssize(buttons); ++number) {
    const EvdevCode code{kEvKey, buttons[number]};
    const Control otherwise = desktop_control(code);
    if (otherwise == Control::none || otherwise >= Control::first_key_code) {
      readings.try_emplace(code, CodeReading{nth(Control::first_pad_extra, number)});
    }
  }
}

JoystickNumbers joystick_numbers(const EvdevDescription& device) {
  JoystickNumbers numbers;
  const auto first_button = device.keys.lower_bound(kBtnJoystick);
  numbers.buttons.assign(first_button, device.keys.end());
  numbers.buttons.insert(numbers.buttons.end(), device.keys.begin(), first_button);
  for (std::uint16_t x = kAbsHat0X; x <= kAbsHat3X; x += 2) {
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
    std::swap(readings[{kEvKey, kBtnX}], readings[{kEvKey, kBtnY}]);
  }
  if (right_stick_is_on_z(device)) {
    readings[{kEvAbs, kAbsZ}] = readings[{kEvAbs, kAbsRx}];
    readings[{kEvAbs, kAbsRz}] = readings[{kEvAbs, kAbsRy}];
  }
  add_trigger(device, Control::pad_lefttrigger, {kAbsHat2Y, kAbsBrake, kAbsZ}, kBtnTl2, readings);
  add_trigger(device, Control::pad_righttrigger, {kAbsHat2X, kAbsGas, kAbsRz}, kBtnTr2, readings);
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
    readings[{kEvKey, numbers.buttons[i]}] = {nth(Control::first_joy_button, i)};
  }
  for (int i = 0; i < kJoyAxes && i < std::ssize(numbers.axes); ++i) {
    readings[{kEvAbs, numbers.axes[i]}] = {nth(Control::first_joy_axis, i)};
  }
  Control up = Control::first_joy_hat;
  for (const std::uint16_t x : numbers.hats) {
    readings[{kEvAbs, static_cast<std::uint16_t>(x + 1)}] = {nth(up, 1), up};
    readings[{kEvAbs, x}] = {nth(up, 3), nth(up, 2)};
    up = nth(up, 4);
  }
  return readings;
}

}  // namespace retap
