// The kernel says which codes a device has, but not what they stand for. `find_layout` takes the
// first of these that fits: a Wii Remote's camera, a pad's motion sensors, a screen that says
// that it is one, a pad or joystick, any other pointer, and last a mouse or keyboard.
//
// A pad is mapped by its line in SDL's database if that fits it (sdl_mapping.cpp), and else by the
// kernel's conventions. A joystick that is no pad has its controls numbered as SDL numbers them.

#include "evdev/layout.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "evdev/kernel_codes.hpp"
#include "evdev/sdl_mapping.hpp"

namespace retap::inline recorder {

namespace {

// Pads and joysticks.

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

/// Unlike the triggers that some drivers put on a hat's codes.
bool is_hat_switch(const EvdevDescription& device, std::uint16_t code) {
  const auto axis = device.absolute.find(code);
  return code >= kAbsHat0X && code <= kAbsHat3Y && axis != device.absolute.end() &&
         axis->second.min == -1 && axis->second.max == 1;
}

/// `up` is the first of its four controls. Leaves the codes that are mapped already.
void add_hat(std::uint16_t x, Control up, CodeMappings& mappings) {
  mappings.try_emplace({kEvAbs, static_cast<std::uint16_t>(x + 1)}, CodeMapping{nth(up, 1), up});
  mappings.try_emplace({kEvAbs, x}, CodeMapping{nth(up, 3), nth(up, 2)});
}

/// Where no driver knows better, an axis that starts in its middle is a stick's and no trigger.
bool is_centred(const EvdevDescription& device, std::uint16_t code) {
  const auto found = device.absolute.find(code);
  if (found == device.absolute.end() || has_named_buttons(device)) return false;
  const EvdevAxis& axis = found->second;
  const std::int64_t range = std::int64_t{axis.max} - axis.min;
  const std::int64_t start = std::int64_t{axis.value.value_or(axis.min)} - axis.min;
  return 4 * std::abs(2 * start - range) < range;
}

void add_conventional(Control first, Control last, CodeMappings& mappings) {
  for (Control control = first; control <= last; control = nth(control, 1)) {
    if (const auto target = evdev_target(control)) {
      CodeMapping& mapping = mappings[target->code];
      const bool hat = target->code.type == kEvAbs && control >= Control::first_joy_hat;
      (hat && target->sign < 0 ? mapping.negative : mapping.control) = control;
      mapping.inverted = !hat && target->sign < 0;
    }
  }
}

/// The first of `codes` that the device has, else its button.
void add_trigger(const EvdevDescription& device, Control trigger,
                 std::initializer_list<std::uint16_t> codes, std::uint16_t button,
                 CodeMappings& mappings) {
  for (const std::uint16_t code : codes) {
    if (device.absolute.contains(code) && !mappings.contains({kEvAbs, code}) &&
        !is_hat_switch(device, code) && !is_centred(device, code)) {
      mappings[{kEvAbs, code}] = {.control = trigger, .span = kFromMin};
      return;
    }
  }
  mappings[{kEvKey, button}] = {trigger};
}

/// Pads made for Android have their right stick where others have their triggers.
bool right_stick_is_on_z(const EvdevDescription& device) {
  const auto& axes = device.absolute;
  if (axes.contains(kAbsRx) && axes.contains(kAbsRy)) return false;
  if (axes.contains(kAbsRx) || axes.contains(kAbsRy)) {
    return is_centred(device, kAbsZ) && is_centred(device, kAbsRz);
  }
  const auto rests_in_the_middle = [&axes](std::uint16_t code) {
    const auto axis = axes.find(code);
    return axis != axes.end() && axis->second.value.value_or(axis->second.min) > axis->second.min;
  };
  return axes.contains(kAbsGas) || axes.contains(kAbsBrake) ||
         (rests_in_the_middle(kAbsZ) && rests_in_the_middle(kAbsRz));
}

/// Some drivers report a direction both on a hat and as a button, which makes one press.
void add_dpad(const EvdevDescription& device, CodeMappings& mappings) {
  const auto hat = device.absolute.find(kAbsHat0X);
  const bool has_buttons = device.keys.contains(kBtnDpadUp);
  if (!has_buttons || (hat != device.absolute.end() && hat->second.max == 1)) {
    add_hat(kAbsHat0X, Control::pad_dpup, mappings);
  }
  // xpad's wireless pads and dance mats, on which opposite directions can be down together.
  const bool has_hat = hat != device.absolute.end() || device.absolute.contains(kAbsHat0Y);
  const bool like_xpad = has_named_buttons(device) && device.keys.contains(kBtnTriggerHappy4) &&
                         !device.keys.contains(kBtnTriggerHappy9);
  if (!has_buttons && (!has_hat || like_xpad)) {
    mappings[{kEvKey, kBtnTriggerHappy1}] = {Control::pad_dpleft};
    mappings[{kEvKey, kBtnTriggerHappy2}] = {Control::pad_dpright};
    mappings[{kEvKey, kBtnTriggerHappy3}] = {Control::pad_dpup};
    mappings[{kEvKey, kBtnTriggerHappy4}] = {Control::pad_dpdown};
  }
}

CodeMappings conventional_pad_mappings(const EvdevDescription& device) {
  CodeMappings mappings;
  add_conventional(Control::pad_a, Control::pad_righty, mappings);
  // BTN_X is also BTN_NORTH. Most drivers follow xpad and go by the letter; Sony's go by the place.
  if (device.vendor == kSony) std::swap(mappings[{kEvKey, kBtnX}], mappings[{kEvKey, kBtnY}]);
  if (right_stick_is_on_z(device)) {
    mappings[{kEvAbs, kAbsZ}] = mappings[{kEvAbs, kAbsRx}];
    mappings[{kEvAbs, kAbsRz}] = mappings[{kEvAbs, kAbsRy}];
    mappings.erase({kEvAbs, kAbsRx});
    mappings.erase({kEvAbs, kAbsRy});
  }
  add_trigger(device, Control::pad_lefttrigger, {kAbsHat2Y, kAbsBrake, kAbsZ}, kBtnTl2, mappings);
  add_trigger(device, Control::pad_righttrigger, {kAbsHat2X, kAbsGas, kAbsRz}, kBtnTr2, mappings);
  add_dpad(device, mappings);
  return mappings;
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

/// What a mapping leaves out may still follow the kernel's conventions.
void add_unmapped(const EvdevDescription& device, CodeMappings& mappings) {
  const CodeMappings mapped = mappings;
  for (const auto& [code, usual] : conventional_pad_mappings(device)) {
    const Control control = usual.control;
    const bool is_taken = std::ranges::any_of(
        mapped, [control](const auto& entry) { return entry.second.control == control; });
    const bool applies = code.type == kEvAbs
                             ? is_dpad(control) && is_digital_hat(device, kAbsHat0X)
                             : (code.code >= kBtnDpadUp && code.code <= kBtnDpadRight) ||
                                   (has_named_buttons(device) && (is_dpad(control) || !is_taken));
    if (applies) mappings.try_emplace(code, usual);
  }
}

/// Gives a control to each of a pad's buttons that has none yet.
void add_other_pad_buttons(const EvdevDescription& device, CodeMappings& mappings) {
  add_unmapped(device, mappings);
  // Where a driver named these, they only repeat that an analog trigger is pulled. On a generic HID
  // pad they are the ninth and the tenth button, and a partial list may be of either.
  const bool are_named = !device.partial && has_named_buttons(device);
  for (const auto& [code, trigger] :
       {std::pair<std::uint16_t, Control>{kBtnTl2, Control::pad_lefttrigger},
        {kBtnTr2, Control::pad_righttrigger}}) {
    const bool is_analog = std::ranges::any_of(mappings, [trigger = trigger](const auto& entry) {
      return entry.first.type == kEvAbs && entry.second.control == trigger;
    });
    if (are_named && is_analog) mappings.try_emplace({kEvKey, code});
  }
  const std::vector<std::uint16_t> buttons =
      device.partial ? usual_pad_buttons() : joystick_numbers(device).buttons;
  for (int number = 0; number < kPadExtras && number < std::ssize(buttons); ++number) {
    const EvdevCode code{kEvKey, buttons[number]};
    const Control otherwise = desktop_control(code);
    if (otherwise == Control::none || otherwise >= Control::first_key_code) {
      mappings.try_emplace(code, CodeMapping{nth(Control::first_pad_extra, number)});
    }
  }
}

void add_other_pad_hats(const EvdevDescription& device, CodeMappings& mappings) {
  int number = 0;
  for (std::uint16_t x = kAbsHat0X; x <= kAbsHat3X; x += 2) {
    if (is_hat_switch(device, x) || is_hat_switch(device, x + 1)) {
      add_hat(x, nth(kFirstPadHat, 4 * number), mappings);
    }
    if (device.partial || is_digital_hat(device, x)) ++number;
  }
}

CodeMappings joy_mappings(const EvdevDescription& device) {
  CodeMappings mappings;
  if (device.partial) {
    add_conventional(Control::first_joy_button, nth(Control::first_joy_hat, 4 * kJoyHats - 1),
                     mappings);
    return mappings;
  }
  const JoystickNumbers numbers = joystick_numbers(device);
  for (int i = 0; i < kJoyButtons && i < std::ssize(numbers.buttons); ++i) {
    mappings[{kEvKey, numbers.buttons[i]}] = {nth(Control::first_joy_button, i)};
  }
  for (int i = 0; i < kJoyAxes && i < std::ssize(numbers.axes); ++i) {
    mappings[{kEvAbs, numbers.axes[i]}] = {nth(Control::first_joy_axis, i)};
  }
  Control up = Control::first_joy_hat;
  for (const std::uint16_t x : numbers.hats) {
    add_hat(x, up, mappings);
    up = nth(up, 4);
  }
  return mappings;
}

// Sensors, pointers, and telling the kinds of device apart.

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
                CodeMappings& mappings) {
  for (std::uint16_t step = 0; step < 3; ++step) {
    const auto axis = device.absolute.find(first_code + step);
    if (axis == device.absolute.end() || axis->second.resolution <= 0) continue;
    // Nintendo's driver has x away from the player, y to the left and z up.
    const bool turned = device.vendor == kNintendo;
    mappings[{kEvAbs, axis->first}] = {.control = nth(x, turned ? (step + 2) % 3 : step),
                                       .inverted = turned && step < 2,
                                       .per_unit = axis->second.resolution};
  }
}

CodeMappings sensor_mappings(const EvdevDescription& device) {
  CodeMappings mappings;
  add_sensor(device, kAbsX, Control::pad_accelx, mappings);
  add_sensor(device, kAbsRx, Control::pad_gyrox, mappings);
  return mappings;
}

CodeMappings wii_accelerometer_mappings() {
  constexpr std::int32_t kCountsPerG = 100;  // nominal: the driver does not calibrate
  return {{{kEvAbs, kAbsRx},
           {.control = Control::pad_accelx, .inverted = true, .per_unit = kCountsPerG}},
          {{kEvAbs, kAbsRy}, {.control = Control::pad_accelz, .per_unit = kCountsPerG}},
          {{kEvAbs, kAbsRz}, {.control = Control::pad_accely, .per_unit = kCountsPerG}}};
}

CodeMappings wii_camera_mappings() {
  CodeMappings mappings;
  for (int part = 0; part < 4; ++part) {
    const Control control = nth(Control::pointer_dot1x, part);
    mappings[evdev_target(control)->code] = {control};
  }
  return mappings;
}

bool is_pointer(const EvdevDescription& device) {
  return has_axis_in(device, kAbsMtSlot, kAbsMtToolY) ||
         (has_axis_in(device, kAbsX, kAbsY) &&
          (has_key_in(device, kBtnDigi, kBtnToolQuadtap) || device.keys.contains(kBtnLeft) ||
           device.properties.contains(kInputPropDirect) || device.absolute.contains(kAbsPressure)));
}

/// Whatever buttons and relative axes it lists too. A pad may claim the property, but has more
/// axes.
bool is_screen(const EvdevDescription& device) {
  return device.properties.contains(kInputPropDirect) && is_pointer(device) &&
         !has_axis_in(device, kAbsZ, kAbsHat3Y);
}

EvdevLayout pointer_layout(const EvdevDescription& device) {
  // The kernel repeats the oldest finger's place as ABS_X and ABS_Y, where a driver asks it to.
  // It then sends BTN_TOUCH too.
  const bool has_touch = device.keys.contains(kBtnTouch);
  const bool single = has_axis_in(device, kAbsX, kAbsY) &&
                      (has_touch || !has_axis_in(device, kAbsMtPositionX, kAbsMtPositionY));
  const std::uint16_t x = single ? kAbsX : kAbsMtPositionX;
  const std::uint16_t y = single ? kAbsY : kAbsMtPositionY;
  CodeMappings mappings{{{kEvAbs, x}, {Control::pointer_x}},
                        {{kEvAbs, y}, {.control = Control::pointer_y, .inverted = true}}};
  mappings[{kEvKey, kBtnStylus}] = {Control::mouse_middle};
  mappings[{kEvKey, kBtnStylus2}] = {Control::mouse_right};
  // Touching a screen clicks, as does a pen's tip; touching a touchpad does not.
  const bool clicks =
      device.properties.contains(kInputPropDirect) || device.keys.contains(kBtnToolPen) ||
      !(device.keys.contains(kBtnLeft) || device.properties.contains(kInputPropPointer));
  if (clicks) mappings[{kEvKey, kBtnTouch}] = {Control::mouse_left};
  // What can hover is in contact before it touches.
  const bool hovers = device.keys.contains(kBtnToolPen) || device.absolute.contains(kAbsMtDistance);
  return {.kind = DeviceKind::pointer,
          .mappings = std::move(mappings),
          .clicks_by_contact = clicks && !(has_touch && hovers),
          .lists_touch = has_touch,
          .hovers = has_touch && hovers};
}

/// A wheel that has both kinds of code reports each turn twice, so only its notches count.
CodeMappings fine_wheel_mappings(const EvdevDescription& device) {
  constexpr std::int32_t kCountsPerNotch = 120;
  CodeMappings mappings;
  if (!device.relative.contains(kRelWheel) && device.relative.contains(kRelWheelHiRes)) {
    mappings[{kEvRel, kRelWheelHiRes}] = {.control = Control::mouse_wheely,
                                          .per_unit = kCountsPerNotch};
  }
  if (!device.relative.contains(kRelHwheel) && device.relative.contains(kRelHwheelHiRes)) {
    mappings[{kEvRel, kRelHwheelHiRes}] = {.control = Control::mouse_wheelx,
                                           .per_unit = kCountsPerNotch};
  }
  return mappings;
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
    pad = {.kind = DeviceKind::pad, .mappings = conventional_pad_mappings(device)};
  }
  if (!pad) return {.kind = DeviceKind::joy, .mappings = joy_mappings(device)};
  add_other_pad_buttons(device, pad->mappings);
  add_other_pad_hats(device, pad->mappings);
  return *pad;
}

DeviceKind desktop_kind(const EvdevDescription& device) {
  if (device.relative.contains(kRelX) || device.relative.contains(kRelY)) return DeviceKind::mouse;
  if (has_key_in(device, kKeyEsc, kBtnMisc - 1)) return DeviceKind::key;
  const bool mouse = !device.relative.empty() || has_key_in(device, kBtnMouse, kBtnTask);
  return mouse ? DeviceKind::mouse : DeviceKind::key;
}

}  // namespace

EvdevAxis guess_evdev_axis(std::uint16_t code, std::int32_t lowest, std::int32_t highest) {
  if (code >= kAbsHat0X && code <= kAbsHat3Y && lowest >= -1 && highest <= 1) {
    return {.min = -1, .max = 1};
  }
  const bool stick = code == kAbsX || code == kAbsY || code == kAbsRx || code == kAbsRy;
  if (lowest < 0 || (stick && highest > 255 && highest <= 32767)) {
    return {.min = std::min(lowest, -32768), .max = std::max(highest, 32767)};
  }
  for (const std::int32_t max : {255, 1023, 4095, 65535}) {
    if (highest <= max) return {.max = max};
  }
  return {.max = std::numeric_limits<std::int32_t>::max()};
}

bool has_named_buttons(const EvdevDescription& device) {
  return device.keys.contains(kBtnA) && device.keys.contains(kBtnStart) &&
         !device.keys.contains(kBtnC);
}

JoystickNumbers joystick_numbers(const EvdevDescription& device) {
  JoystickNumbers numbers;
  const auto first_button = device.keys.lower_bound(kBtnJoystick);
  numbers.buttons.assign(first_button, device.keys.end());
  numbers.buttons.insert(numbers.buttons.end(), device.keys.begin(), first_button);
  for (std::uint16_t x = kAbsHat0X; x <= kAbsHat3X; x += 2) {
    if (is_digital_hat(device, x)) numbers.hats.push_back(x);
  }
  for (const auto& [code, axis] : device.absolute) {
    if (std::ranges::count(numbers.hats, code & ~1) == 0) numbers.axes.push_back(code);
  }
  return numbers;
}

bool are_motion_sensors(const EvdevDescription& device) {
  return device.properties.contains(kInputPropAccelerometer) || device.name == kWiiAccelerometer;
}

EvdevLayout find_layout(const EvdevDescription& device) {
  if (device.name == "Nintendo Wii Remote IR") {
    return {.kind = DeviceKind::pointer, .mappings = wii_camera_mappings()};
  }
  if (are_motion_sensors(device)) {
    return {DeviceKind::pad, device.name == kWiiAccelerometer ? wii_accelerometer_mappings()
                                                              : sensor_mappings(device)};
  }
  if (is_screen(device)) return pointer_layout(device);
  if (is_joystick(device)) return joystick_layout(device);
  if (is_pointer(device) && !device.relative.contains(kRelX)) return pointer_layout(device);
  return {.kind = desktop_kind(device), .mappings = fine_wheel_mappings(device)};
}

}  // namespace retap::inline recorder
