#include "input/layouts.hpp"

#include <SDL.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace retap::preload {
namespace {

using enum Control;
using Values = std::map<Control, Fixed>;

constexpr std::array kPadButtons{
    pad_a,       pad_b,       pad_x,       pad_y,         pad_leftshoulder, pad_rightshoulder,
    pad_back,    pad_start,   pad_guide,   pad_leftstick, pad_rightstick,   pad_misc1,
    pad_paddle1, pad_paddle2, pad_paddle3, pad_paddle4,   pad_touchpad};

Fixed value_of(const Values& values, Control control) {
  const auto found = values.find(control);
  return found != values.end() ? found->second : Fixed{};
}

std::uint8_t button_state(const Values& values, Control control) {
  return value_of(values, control) != Fixed{} ? SDL_PRESSED : SDL_RELEASED;
}

std::int16_t axis_state(Fixed value) {
  const double deflection = std::clamp(value.to_double(), -1.0, 1.0);
  return static_cast<std::int16_t>(std::lround(deflection * (deflection < 0 ? 32768 : 32767)));
}

/// A trigger rests at one end of its axis.
std::int16_t trigger_state(Fixed value) { return axis_state(value + value - Fixed::from_int(1)); }

/// From four buttons in a row: up, down, left, right.
std::uint8_t hat_state(const Values& values, Control up) {
  constexpr std::array kDirections{SDL_HAT_UP, SDL_HAT_DOWN, SDL_HAT_LEFT, SDL_HAT_RIGHT};
  int state = SDL_HAT_CENTERED;
  for (int index = 0; index < std::ssize(kDirections); ++index) {
    state |= button_state(values, nth(up, index)) * kDirections.at(index);
  }
  return static_cast<std::uint8_t>(state);
}

JoystickState pad_state(const Values& values) {
  const auto at = [&](Control control) { return value_of(values, control); };
  JoystickState state;
  state.axes = {axis_state(at(pad_leftx)),          axis_state(-at(pad_lefty)),
                trigger_state(at(pad_lefttrigger)), axis_state(at(pad_rightx)),
                axis_state(-at(pad_righty)),        trigger_state(at(pad_righttrigger))};
  for (const Control button : kPadButtons) {
    state.buttons.push_back(button_state(values, button));
  }
  state.hats = {hat_state(values, pad_dpup)};
  return state;
}

JoystickState plain_state(const Values& values) {
  JoystickState state;
  for (int axis = 0; axis < kJoyAxes; ++axis) {
    state.axes.push_back(axis_state(value_of(values, nth(first_joy_axis, axis))));
  }
  for (int button = 0; button < kJoyButtons; ++button) {
    state.buttons.push_back(button_state(values, nth(first_joy_button, button)));
  }
  for (int hat = 0; hat < kJoyHats; ++hat) {
    state.hats.push_back(hat_state(values, nth(first_joy_hat, 4 * hat)));
  }
  return state;
}

}  // namespace

JoystickState joystick_state(DeviceKind kind, const Values& values) {
  return kind == DeviceKind::pad ? pad_state(values) : plain_state(values);
}

}  // namespace retap::preload
