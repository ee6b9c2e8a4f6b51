// Controls and players, to and from their names: `pad2.lstick:down`, `key.space`, `jump@2`.

#include "support/names.hpp"

#include <algorithm>
#include <array>

#include "retap/control.hpp"
#include "retap/error.hpp"
#include "support/control_sets.hpp"
#include "support/numbers.hpp"

namespace retap {
namespace {

/// Names for consecutive scancodes.
struct KeyRun {
  int first_scancode;
  std::string_view names;
};

// SDL's names. Where it has none, or uses one twice, the name is from its SDL_SCANCODE_ constant.
constexpr std::array<KeyRun, 5> kKeyRuns{{
    {4,
     "a b c d e f g h i j k l m n o p q r s t u v w x y z 1 2 3 4 5 6 7 8 9 0 return "
     "escape backspace tab space - = [ ] \\ # ; ' ` , . / capslock f1 f2 f3 f4 f5 f6 f7 f8 "
     "f9 f10 f11 f12 printscreen scrolllock pause insert home pageup delete end pagedown "
     "right left down up numlock keypad_/ keypad_* keypad_- keypad_+ keypad_enter keypad_1 "
     "keypad_2 keypad_3 keypad_4 keypad_5 keypad_6 keypad_7 keypad_8 keypad_9 keypad_0 "
     "keypad_. nonusbackslash application power keypad_= f13 f14 f15 f16 f17 f18 f19 f20 "
     "f21 f22 f23 f24 execute help menu select stop again undo cut copy paste find mute "
     "volumeup volumedown"},
    {133,
     "keypad_, keypad_=_(as400) international1 international2 international3 "
     "international4 international5 international6 international7 international8 "
     "international9 lang1 lang2 lang3 lang4 lang5 lang6 lang7 lang8 lang9 alterase sysreq "
     "cancel clear prior return2 separator out oper clear_/_again crsel exsel"},
    {176,
     "keypad_00 keypad_000 thousandsseparator decimalseparator currencyunit "
     "currencysubunit keypad_( keypad_) keypad_{ keypad_} keypad_tab keypad_backspace "
     "keypad_a keypad_b keypad_c keypad_d keypad_e keypad_f keypad_xor keypad_^ keypad_% "
     "keypad_< keypad_> keypad_& keypad_&& keypad_| keypad_|| keypad_: keypad_# "
     "keypad_space keypad_@ keypad_! keypad_memstore keypad_memrecall keypad_memclear "
     "keypad_memadd keypad_memsubtract keypad_memmultiply keypad_memdivide keypad_+/- "
     "keypad_clear keypad_clearentry keypad_binary keypad_octal keypad_decimal "
     "keypad_hexadecimal"},
    {224, "left_ctrl left_shift left_alt left_gui right_ctrl right_shift right_alt right_gui"},
    {257,
     "modeswitch audionext audioprev audiostop audioplay audiomute mediaselect www mail "
     "calculator computer ac_search ac_home ac_back ac_forward ac_stop ac_refresh "
     "ac_bookmarks brightnessdown brightnessup displayswitch kbdillumtoggle kbdillumdown "
     "kbdillumup eject sleep app1 app2 audiorewind audiofastforward softleft softright "
     "call endcall"},
}};

constexpr std::array<std::string_view, kKeys> names_by_scancode() {
  std::array<std::string_view, kKeys> names{};
  for (auto [scancode, rest] : kKeyRuns) {
    while (!rest.empty()) {
      const std::size_t size = std::min(rest.find(' '), rest.size());
      names[scancode++] = rest.substr(0, size);
      rest.remove_prefix(std::min(size + 1, rest.size()));
    }
  }
  return names;
}

/// The name after `key.`; empty for a scancode that has none.
constexpr std::array<std::string_view, kKeys> kKeyNames = names_by_scancode();

/// A word for a punctuation key, whose own name may be awkward to write in a script.
struct KeyAlias {
  std::string_view name;
  int scancode;
};

constexpr std::array<KeyAlias, 22> kKeyAliases{
    {{"minus", 45},         {"equals", 46},          {"leftbracket", 47},   {"rightbracket", 48},
     {"backslash", 49},     {"nonushash", 50},       {"semicolon", 51},     {"apostrophe", 52},
     {"grave", 53},         {"comma", 54},           {"period", 55},        {"slash", 56},
     {"keypad_divide", 84}, {"keypad_multiply", 85}, {"keypad_minus", 86},  {"keypad_plus", 87},
     {"keypad_period", 99}, {"keypad_equals", 103},  {"keypad_comma", 133}, {"keypad_colon", 203},
     {"keypad_hash", 204},  {"keypad_at", 206}}};

constexpr std::array<std::string_view, 5> kDeviceNames{"pad", "joy", "key", "mouse", "pointer"};

// clang-format off
/// In the order of `Control`.
constexpr std::array<std::string_view, static_cast<int>(Control::pointer_dot2y) + 1> kPartNames{
    "",
    "a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick",
    "leftshoulder", "rightshoulder", "dpup", "dpdown", "dpleft", "dpright",
    "misc1", "paddle1", "paddle2", "paddle3", "paddle4", "touchpad",
    "leftx", "lefty", "rightx", "righty", "lefttrigger", "righttrigger",
    "accelx", "accely", "accelz", "gyrox", "gyroy", "gyroz",
    "left", "middle", "right", "x1", "x2", "movex", "movey", "wheelx", "wheely",
    "x", "y", "dot1x", "dot1y", "dot2x", "dot2y"};
// clang-format on

constexpr std::array<std::string_view, 4> kHatSides{"up", "down", "left", "right"};

constexpr std::array<std::string_view, 8> kSectorNames{"right", "up_right",  "up",   "up_left",
                                                       "left",  "down_left", "down", "down_right"};

/// Consecutive axes that go by one name.
struct AxisGroup {
  std::string_view name;
  Control first;
  std::uint8_t count;
  int sectors = 0;  ///< how many it has, evenly spaced
};

constexpr std::array<AxisGroup, 20> kAxisGroups{{
    {"lstick", Control::pad_leftx, 2, 8},
    {"rstick", Control::pad_rightx, 2, 8},
    {"accel", Control::pad_accelx, 3},
    {"gyro", Control::pad_gyrox, 3},
    {"move", Control::mouse_movex, 2},
    {"wheel", Control::mouse_wheelx, 2, 4},
    {"pos", Control::pointer_x, 2},
    {"dots", Control::pointer_dot1x, 4},
    {"finger1pos", Control::first_pad_finger_axis, 2},
    {"finger2pos", nth(Control::first_pad_finger_axis, 2), 2},
    {"finger1pos", Control::first_finger_axis, 2},
    {"finger2pos", nth(Control::first_finger_axis, 2), 2},
    {"finger3pos", nth(Control::first_finger_axis, 4), 2},
    {"finger4pos", nth(Control::first_finger_axis, 6), 2},
    {"finger5pos", nth(Control::first_finger_axis, 8), 2},
    {"finger6pos", nth(Control::first_finger_axis, 10), 2},
    {"finger7pos", nth(Control::first_finger_axis, 12), 2},
    {"finger8pos", nth(Control::first_finger_axis, 14), 2},
    {"finger9pos", nth(Control::first_finger_axis, 16), 2},
    {"finger10pos", nth(Control::first_finger_axis, 18), 2},
}};

constexpr bool has_sector(const AxisGroup& group, Sector sector) {
  return group.sectors == 8 || (group.sectors == 4 && static_cast<int>(sector) % 2 == 0);
}

/// The order of a d-pad's parts in a name, which is that of `key.w+a+s+d`.
constexpr std::array<std::size_t, 4> kSidesInAName{0, 2, 1, 3};

/// Controls that are named by a prefix and a number.
struct NumberedControls {
  std::string_view prefix;
  Control first;
  int count;
  int lowest = 0;  ///< the number of `first`
};

constexpr std::array<NumberedControls, 8> kNumbered{{
    {"button", Control::first_joy_button, kJoyButtons},
    {"axis", Control::first_joy_axis, kJoyAxes},
    {"scancode", Control::first_key, kKeys},
    {"code", Control::first_key_code, kKeyCodes},
    {"extra", Control::first_pad_extra, kPadExtras},
    {"x", Control::mouse_x3, kMouseButtons - 5, 3},
    {"finger", Control::first_pad_finger, kPadFingers, 1},
    {"finger", Control::first_finger, kFingers, 1},
}};

template <std::size_t Size>
std::optional<int> index_in(const std::array<std::string_view, Size>& names,
                            std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<int>(found - names.begin());
}

/// N for `PREFIXN`, if it is below `limit`.
std::optional<int> number_after(std::string_view prefix, std::string_view text, int limit) {
  if (!text.starts_with(prefix)) return std::nullopt;
  text.remove_prefix(prefix.size());
  if (text.starts_with('+') || text.starts_with('-')) return std::nullopt;
  const std::optional<std::int64_t> number = parse_integer(text);
  if (!number || *number >= limit) return std::nullopt;
  return static_cast<int>(*number);
}

int steps_from(Control first, Control control) {
  return static_cast<int>(control) - static_cast<int>(first);
}

/// The name after the dot, or nothing for a value that is no control.
std::string part_name(Control control) {
  if (control <= Control::pointer_dot2y) return std::string(kPartNames[static_cast<int>(control)]);
  if (const int key = steps_from(Control::first_key, control);
      key >= 0 && key < kKeys && !kKeyNames[key].empty()) {
    return std::string(kKeyNames[key]);
  }
  if (const int side = steps_from(Control::first_joy_hat, control);
      side >= 0 && side < kJoyHats * 4) {
    return "hat" + std::to_string(side / 4) + "_" + std::string(kHatSides[side % 4]);
  }
  for (const auto& [prefix, first, count, lowest] : kNumbered) {
    const int steps = steps_from(first, control);
    if (steps >= 0 && steps < count) return std::string(prefix) + std::to_string(lowest + steps);
  }
  if (is_finger(control)) {
    const bool on_pad = control < Control::first_finger;
    const int axis =
        steps_from(on_pad ? Control::first_pad_finger_axis : Control::first_finger_axis, control);
    return "finger" + std::to_string(axis / 2 + 1) + "xy"[axis % 2];
  }
  if (control == Control::pointer_window) return "window";
  return control == Control::pointer_focus ? "focus" : "";
}

std::optional<Control> parse_key(std::string_view name) {
  for (int scancode = 0; scancode < kKeys; ++scancode) {
    if (kKeyNames[scancode] == name) return key_control(scancode);
  }
  for (const KeyAlias& alias : kKeyAliases) {
    if (alias.name == name) return key_control(alias.scancode);
  }
  return std::nullopt;
}

std::optional<Control> parse_hat(std::string_view name) {
  const std::size_t bar = name.find('_');
  const std::optional<int> hat = number_after("hat", name.substr(0, bar), kJoyHats);
  const std::optional<int> side = index_in(kHatSides, name.substr(bar + 1));
  if (!hat || !side) return std::nullopt;
  return nth(Control::first_joy_hat, *hat * 4 + *side);
}

std::optional<Control> parse_part(DeviceKind kind, std::string_view name) {
  for (const auto& [prefix, first, count, lowest] : kNumbered) {
    const int steps = number_after(prefix, name, lowest + count).value_or(-1) - lowest;
    if (steps >= 0 && device_kind(first) == kind) return nth(first, steps);
  }
  if (kind == DeviceKind::key) return parse_key(name);
  if (kind == DeviceKind::joy) return parse_hat(name);
  for (std::size_t i = 0; i < kPartNames.size(); ++i) {
    const auto control = static_cast<Control>(i);
    if (kPartNames[i] == name && device_kind(control) == kind) return control;
  }
  for (auto control = Control::first_pad_finger; control < Control::end;
       control = nth(control, 1)) {
    if (device_kind(control) == kind && part_name(control) == name) return control;
  }
  return std::nullopt;
}

ControlRef whole_group(DeviceId device, const AxisGroup& group) {
  ControlRef control{device, {}, group.count};
  for (int i = 0; i < group.count; ++i) control.parts[i] = nth(group.first, i);
  return control;
}

ControlRef dpad_from(DeviceId device, Control up) {
  return {device, {up, nth(up, 1), nth(up, 2), nth(up, 3)}, 4};
}

/// `dpad`, `hat0` or `w+a+s+d`.
std::optional<ControlRef> parse_dpad(DeviceId device, std::string_view name) {
  if (device.kind == DeviceKind::pad && name == "dpad") return dpad_from(device, Control::pad_dpup);
  if (const auto hat = number_after("hat", name, kJoyHats); hat && device.kind == DeviceKind::joy)
    return dpad_from(device, nth(Control::first_joy_hat, *hat * 4));

  if (std::ranges::count(name, '+') != 3) return std::nullopt;
  ControlRef dpad{device, {}, 4};
  for (const std::size_t side : kSidesInAName) {
    const std::string_view word = name.substr(0, name.find('+'));
    name.remove_prefix(std::min(word.size() + 1, name.size()));
    const std::optional<Control> part = word.empty() ? std::nullopt : parse_part(device.kind, word);
    if (!part || axis_slot(*part).is_axis() || std::ranges::count(dpad.parts, *part) != 0)
      return std::nullopt;
    dpad.parts[side] = *part;
  }
  return dpad;
}

std::string dpad_name(const ControlRef& dpad) {
  const Control up = dpad.parts[0];
  if (is_named_dpad(dpad)) {
    return up == Control::pad_dpup
               ? "dpad"
               : "hat" + std::to_string(steps_from(Control::first_joy_hat, up) / 4);
  }
  std::string name;
  for (const std::size_t side : kSidesInAName) {
    std::string part = part_name(dpad.parts[side]);
    if (part.find('+') != std::string::npos)
      part = "scancode" + std::to_string(steps_from(Control::first_key, dpad.parts[side]));
    name += (name.empty() ? "" : "+") + part;
  }
  return name;
}

std::optional<ControlRef> parse_group(DeviceId device, std::string_view name) {
  const std::size_t colon = name.rfind(':');
  std::optional<Sector> sector;
  if (colon != std::string_view::npos) {
    sector = parse_sector(name.substr(colon + 1));
    if (!sector) return std::nullopt;
  }
  name = name.substr(0, colon);
  std::optional<ControlRef> control = sector ? parse_dpad(device, name) : std::nullopt;
  for (const AxisGroup& group : kAxisGroups) {
    if (group.name == name && device_kind(group.first) == device.kind &&
        (!sector || has_sector(group, *sector))) {
      control = whole_group(device, group);
    }
  }
  if (control) control->sector = sector;
  return control;
}

std::string sector_suffix(std::optional<Sector> sector) {
  return sector ? ":" + std::string(kSectorNames.at(static_cast<std::size_t>(*sector))) : "";
}

}  // namespace

ControlType control_type(Control control) {
  const AxisSlot slot = axis_slot(control);
  if (!slot.is_axis()) return ControlType::button;
  return slot.kind == DeviceKind::mouse ? ControlType::relative : ControlType::absolute;
}

DeviceKind device_kind(Control control) {
  if (control >= Control::first_finger) return DeviceKind::pointer;
  if (control >= Control::first_pad_extra) return DeviceKind::pad;
  if (control >= Control::first_key) return DeviceKind::key;
  if (control >= Control::first_joy_button) return DeviceKind::joy;
  if (control >= Control::mouse_x3) return DeviceKind::mouse;
  if (control >= Control::pointer_x) return DeviceKind::pointer;
  return control >= Control::mouse_left ? DeviceKind::mouse : DeviceKind::pad;
}

std::optional<ControlRef> single_axis(const ControlRef& control) {
  if (control.count == 1 || control.sector) return control;
  if (control.parts[0] != Control::mouse_wheelx) return std::nullopt;
  return ControlRef{control.device, {Control::mouse_wheely}, 1};
}

std::optional<Sector> parse_sector(std::string_view name) {
  const std::optional<int> index = index_in(kSectorNames, name);
  return index ? std::optional(static_cast<Sector>(*index)) : std::nullopt;
}

bool is_named_dpad(const ControlRef& control) {
  const Control up = control.parts[0];
  const int hat_side = steps_from(Control::first_joy_hat, up);
  const bool is_hat = hat_side >= 0 && hat_side < kJoyHats * 4 && hat_side % 4 == 0;
  return (up == Control::pad_dpup || is_hat) &&
         control.parts == dpad_from(control.device, up).parts;
}

std::optional<DeviceId> parse_device(std::string_view name) {
  const std::string lower = lower_case(name);
  for (std::size_t i = 0; i < kDeviceNames.size(); ++i) {
    const std::optional<int> number =
        lower == kDeviceNames[i] ? 1 : number_after(kDeviceNames[i], lower, kMaxDevicesOfAKind + 1);
    if (number.value_or(0) == 0) continue;
    return DeviceId{static_cast<DeviceKind>(i), static_cast<std::uint8_t>(*number)};
  }
  return std::nullopt;
}

std::optional<ControlRef> parse_control(std::string_view name) {
  const std::size_t dot = name.find('.');
  if (dot == std::string_view::npos || dot + 1 == name.size()) return std::nullopt;
  const std::optional<DeviceId> device = parse_device(name.substr(0, dot));
  if (!device) return std::nullopt;
  const std::string rest = lower_case(name.substr(dot + 1));
  if (const std::optional<Control> part = parse_part(device->kind, rest)) {
    return ControlRef{*device, {*part}, 1};
  }
  return parse_group(*device, rest);
}

std::string device_name(DeviceId device) {
  const std::string kind(kDeviceNames.at(static_cast<int>(device.kind)));
  return device.number == 1 ? kind : kind + std::to_string(device.number);
}

std::string control_name(DeviceId device, Control control) {
  const std::string part = part_name(control);
  return device_name(device) + "." + (part.empty() ? "none" : part);
}

std::string control_name(const ControlRef& control) {
  if (is_dpad_sector(control) && control.count == 4)
    return device_name(control.device) + "." + dpad_name(control) + sector_suffix(control.sector);
  for (const AxisGroup& group : kAxisGroups) {
    if (group.first != control.parts[0] || group.count != control.count) continue;
    return device_name(control.device) + "." + std::string(group.name) +
           sector_suffix(control.sector);
  }
  return control_name(control.device, control.parts[0]);
}

std::vector<std::string> all_control_names() {
  std::vector<std::string> names;
  for (const AxisGroup& group : kAxisGroups) {
    ControlRef control = whole_group({device_kind(group.first)}, group);
    names.push_back(control_name(control));
    for (std::size_t i = 0; i < kSectorNames.size(); ++i) {
      control.sector = static_cast<Sector>(i);
      if (has_sector(group, *control.sector)) names.push_back(control_name(control));
    }
  }
  for (const std::string_view sector : kSectorNames) {
    names.push_back("pad.dpad:" + std::string(sector));
    for (int hat = 0; hat < kJoyHats; ++hat)
      names.push_back("joy.hat" + std::to_string(hat) + ":" + std::string(sector));
  }
  for (Control control = Control::pad_a; control < Control::end; control = nth(control, 1)) {
    if (!part_name(control).empty()) names.push_back(control_name({device_kind(control)}, control));
  }
  return names;
}

std::string unknown_control(std::string_view name) {
  if (const std::string up = std::string(name) + ":up"; parse_control(up))
    return in_quotes(name) + " is four buttons; name a direction, such as " + in_quotes(up);
  std::vector<std::string> names = all_control_names();
  for (const KeyAlias& alias : kKeyAliases) names.push_back("key." + std::string(alias.name));

  // A name that starts with a real device is offered one of that device's controls.
  if (const std::optional<DeviceId> device = parse_device(name.substr(0, name.find('.')))) {
    const std::string kind = device_name({device->kind});
    std::erase_if(names, [&](const std::string& other) { return !other.starts_with(kind); });
    for (std::string& other : names) other.replace(0, kind.size(), device_name(*device));
  }
  return "unknown control " + in_quotes(name) + did_you_mean(name, names);
}

ControlRef require_control(std::string_view name) {
  const std::optional<ControlRef> control = parse_control(name);
  if (!control) throw Error(unknown_control(name));
  return *control;
}

std::string with_player(std::string_view name, int player) {
  return player == 1 ? std::string(name) : std::string(name) + "@" + std::to_string(player);
}

PlayerName split_player(std::string_view text) {
  const std::size_t at = text.rfind('@');
  // `key.keypad_@` is a control, and names no player.
  if (at == std::string_view::npos || text.ends_with("keypad_@")) return {text};
  const std::optional<std::int64_t> player = parse_integer(text.substr(at + 1));
  if (!player || *player < 1 || *player > kMaxPlayers) {
    throw Error("the player after @ in " + in_quotes(text) + " must be from 1 to " +
                std::to_string(kMaxPlayers));
  }
  return {text.substr(0, at), static_cast<int>(*player)};
}

}  // namespace retap
