#include "evdev/codes.hpp"

#include <fmt/core.h>
#include <libevdev/libevdev.h>

#include <algorithm>

#include "evdev/keys.hpp"

namespace retap {
namespace {

struct Convention {
  Control control;
  EvdevTarget target;
};

constexpr auto kConventions = std::to_array<Convention>({
    {Control::mouse_left, {{EV_KEY, BTN_LEFT}}},
    {Control::mouse_middle, {{EV_KEY, BTN_MIDDLE}}},
    {Control::mouse_right, {{EV_KEY, BTN_RIGHT}}},
    {Control::mouse_x1, {{EV_KEY, BTN_SIDE}}},
    {Control::mouse_x2, {{EV_KEY, BTN_EXTRA}}},
    {Control::mouse_movex, {{EV_REL, REL_X}}},
    {Control::mouse_movey, {{EV_REL, REL_Y}}},
    {Control::mouse_wheelx, {{EV_REL, REL_HWHEEL}}},
    {Control::mouse_wheely, {{EV_REL, REL_WHEEL}}},
    {Control::pad_a, {{EV_KEY, BTN_A}}},
    {Control::pad_b, {{EV_KEY, BTN_B}}},
    {Control::pad_x, {{EV_KEY, BTN_X}}},
    {Control::pad_y, {{EV_KEY, BTN_Y}}},
    {Control::pad_back, {{EV_KEY, BTN_SELECT}}},
    {Control::pad_guide, {{EV_KEY, BTN_MODE}}},
    {Control::pad_start, {{EV_KEY, BTN_START}}},
    {Control::pad_leftstick, {{EV_KEY, BTN_THUMBL}}},
    {Control::pad_rightstick, {{EV_KEY, BTN_THUMBR}}},
    {Control::pad_leftshoulder, {{EV_KEY, BTN_TL}}},
    {Control::pad_rightshoulder, {{EV_KEY, BTN_TR}}},
    {Control::pad_dpup, {{EV_KEY, BTN_DPAD_UP}}},
    {Control::pad_dpdown, {{EV_KEY, BTN_DPAD_DOWN}}},
    {Control::pad_dpleft, {{EV_KEY, BTN_DPAD_LEFT}}},
    {Control::pad_dpright, {{EV_KEY, BTN_DPAD_RIGHT}}},
    {Control::pad_misc1, {{EV_KEY, KEY_RECORD}}},
    {Control::pad_paddle1, {{EV_KEY, BTN_TRIGGER_HAPPY5}}},
    {Control::pad_paddle2, {{EV_KEY, BTN_TRIGGER_HAPPY7}}},
    {Control::pad_paddle3, {{EV_KEY, BTN_TRIGGER_HAPPY6}}},
    {Control::pad_paddle4, {{EV_KEY, BTN_TRIGGER_HAPPY8}}},
    {Control::pad_leftx, {{EV_ABS, ABS_X}}},
    {Control::pad_lefty, {{EV_ABS, ABS_Y}, -1}},
    {Control::pad_rightx, {{EV_ABS, ABS_RX}}},
    {Control::pad_righty, {{EV_ABS, ABS_RY}, -1}},
    {Control::pad_lefttrigger, {{EV_ABS, ABS_Z}}},
    {Control::pad_righttrigger, {{EV_ABS, ABS_RZ}}},
    {Control::pad_accelx, {{EV_ABS, ABS_X}}},
    {Control::pad_accely, {{EV_ABS, ABS_Y}}},
    {Control::pad_accelz, {{EV_ABS, ABS_Z}}},
    {Control::pad_gyrox, {{EV_ABS, ABS_RX}}},
    {Control::pad_gyroy, {{EV_ABS, ABS_RY}}},
    {Control::pad_gyroz, {{EV_ABS, ABS_RZ}}},
    {Control::pointer_x, {{EV_ABS, ABS_X}}},
    {Control::pointer_y, {{EV_ABS, ABS_Y}, -1}},
    {Control::pointer_dot1x, {{EV_ABS, ABS_HAT0X}}},
    {Control::pointer_dot1y, {{EV_ABS, ABS_HAT0Y}}},
    {Control::pointer_dot2x, {{EV_ABS, ABS_HAT1X}}},
    {Control::pointer_dot2y, {{EV_ABS, ABS_HAT1Y}}},
});

EvdevTarget target_at(std::uint16_t type, int code, int sign = 1) {
  return {{type, static_cast<std::uint16_t>(code)}, sign};
}

/// Numbered as the kernel's generic HID driver numbers a joystick's.
std::optional<EvdevTarget> joy_target(Control control) {
  const auto after = [control](Control first) {
    return static_cast<int>(control) - static_cast<int>(first);
  };
  if (const int way = after(Control::first_joy_hat); way >= 0) {
    const int axis = (way % 4 < 2 ? ABS_HAT0Y : ABS_HAT0X) + way / 4 * 2;
    return target_at(EV_ABS, axis, way % 2 == 0 ? -1 : 1);
  }
  if (const int axis = after(Control::first_joy_axis); axis >= 0) {
    return target_at(EV_ABS, axis);
  }
  constexpr int kLowButtons = BTN_GAMEPAD - BTN_JOYSTICK;
  const int button = after(Control::first_joy_button);
  const int code =
      button < kLowButtons ? BTN_JOYSTICK + button : BTN_TRIGGER_HAPPY + button - kLowButtons;
  return code <= KEY_MAX ? std::optional(target_at(EV_KEY, code)) : std::nullopt;
}

/// The kernel's first five have names, and are not in SDL's order.
constexpr int kNamedMouseButtons = 5;

Control unnamed_key(std::uint16_t code) {
  if (code >= BTN_MOUSE && code < BTN_JOYSTICK) return mouse_button(code - BTN_MOUSE + 1);
  const bool is_pen_button = code == BTN_STYLUS || code == BTN_STYLUS2 || code == BTN_STYLUS3;
  const bool is_tool = code >= BTN_DIGI && code <= BTN_TOOL_QUADTAP && !is_pen_button;
  if (code == KEY_RESERVED || code >= kKeyCodes || is_tool) return Control::none;
  return nth(Control::first_key_code, code);
}

}  // namespace

std::string evdev_name(EvdevCode code) {
  const char* name = libevdev_event_code_get_name(code.type, code.code);
  return name != nullptr ? name : fmt::format("{:#x}", code.code);
}

std::string evdev_type_name(std::uint16_t type) {
  const char* name = libevdev_event_type_get_name(type);
  return name != nullptr ? name : fmt::format("type {:#x}", type);
}

Control desktop_control(EvdevCode code) {
  if (const auto* key = std::ranges::find(kEvdevKeys, code.code, &EvdevKey::code);
      code.type == EV_KEY && key != kEvdevKeys.end()) {
    return key_control(key->scancode);
  }
  const auto* found = std::ranges::find_if(kConventions, [code](const Convention& convention) {
    return convention.target.code == code && convention.control >= Control::mouse_left &&
           convention.control <= Control::mouse_wheely;
  });
  if (found != kConventions.end()) return found->control;
  return code.type == EV_KEY ? unnamed_key(code.code) : Control::none;
}

std::optional<EvdevTarget> evdev_target(Control control) {
  for (const Convention& convention : kConventions) {
    if (convention.control == control) {
      return convention.target;
    }
  }
  for (const EvdevKey& key : kEvdevKeys) {
    if (key_control(key.scancode) == control) {
      return target_at(EV_KEY, key.code);
    }
  }
  if (control >= Control::first_joy_button && control < nth(Control::first_joy_hat, 4 * kJoyHats)) {
    return joy_target(control);
  }
  for (int button = kNamedMouseButtons + 1; button <= kMouseButtons; ++button) {
    if (mouse_button(button) == control) return target_at(EV_KEY, BTN_MOUSE + button - 1);
  }
  const int code = static_cast<int>(control) - static_cast<int>(Control::first_key_code);
  if (code >= 0 && desktop_control(target_at(EV_KEY, code).code) == control) {
    return target_at(EV_KEY, code);
  }
  return std::nullopt;
}

}  // namespace retap
