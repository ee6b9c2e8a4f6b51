// The game's pads and joysticks: which there are, their controls as numbered axes, buttons and
// hats, and a pad's motion sensors. A pad is laid out as Linux shows an Xbox pad, which is what
// games with no mapping expect.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "runtime/internal.hpp"

namespace retap::preload::runtime {

const char* const kPadMapping =
    "a:b0,b:b1,x:b2,y:b3,leftshoulder:b4,rightshoulder:b5,back:b6,start:b7,guide:b8,leftstick:b9,"
    "rightstick:b10,misc1:b11,paddle1:b12,paddle2:b13,paddle3:b14,paddle4:b15,touchpad:b16,"
    "leftx:a0,lefty:a1,lefttrigger:a2,rightx:a3,righty:a4,righttrigger:a5,"
    "dpup:h0.1,dpright:h0.2,dpdown:h0.4,dpleft:h0.8,";

namespace {

using Joysticks = std::map<DeviceId, Joystick>;
using Sensors = std::map<std::pair<DeviceId, SensorKind>, Sensor>;
using Values = std::map<Control, Fixed>;

constexpr float kStandardGravity = 9.80665F;

Fixed value_of(const Values& values, Control control) {
  const auto found = values.find(control);
  return found != values.end() ? found->second : Fixed{};
}

std::uint8_t button_state(const Values& values, Control control) {
  return value_of(values, control) != Fixed{} ? 1 : 0;
}

std::int16_t axis_state(Fixed value) {
  const double deflection = std::clamp(value.to_double(), -1.0, 1.0);
  return static_cast<std::int16_t>(std::lround(deflection * (deflection < 0 ? 32768 : 32767)));
}

/// A trigger rests at one end of its axis.
std::int16_t trigger_state(Fixed value) { return axis_state(value + value - Fixed::from_int(1)); }

/// From four buttons in a row: up, down, left, right.
std::uint8_t hat_state(const Values& values, Control up) {
  const auto at = [&](int index) { return button_state(values, nth(up, index)); };
  return static_cast<std::uint8_t>(at(0) | at(3) << 1 | at(1) << 2 | at(2) << 3);
}

JoystickState pad_state(const Values& values) {
  using enum Control;
  const auto at = [&](Control control) { return value_of(values, control); };
  JoystickState state;
  state.axes = {axis_state(at(pad_leftx)),          axis_state(-at(pad_lefty)),
                trigger_state(at(pad_lefttrigger)), axis_state(at(pad_rightx)),
                axis_state(-at(pad_righty)),        trigger_state(at(pad_righttrigger))};
  for (const Control button :
       {pad_a, pad_b, pad_x, pad_y, pad_leftshoulder, pad_rightshoulder, pad_back, pad_start,
        pad_guide, pad_leftstick, pad_rightstick, pad_misc1, pad_paddle1, pad_paddle2, pad_paddle3,
        pad_paddle4, pad_touchpad}) {
    state.buttons.push_back(button_state(values, button));
  }
  state.hats = {hat_state(values, pad_dpup)};
  return state;
}

JoystickState plain_state(const Values& values) {
  JoystickState state;
  for (int axis = 0; axis < kJoyAxes; ++axis) {
    state.axes.push_back(axis_state(value_of(values, nth(Control::first_joy_axis, axis))));
  }
  for (int button = 0; button < kJoyButtons; ++button) {
    state.buttons.push_back(button_state(values, nth(Control::first_joy_button, button)));
  }
  for (int hat = 0; hat < kJoyHats; ++hat) {
    state.hats.push_back(hat_state(values, nth(Control::first_joy_hat, 4 * hat)));
  }
  return state;
}

Joystick& add_joystick(DeviceId device) {
  return singleton<Joysticks>().try_emplace(device, Joystick{device}).first->second;
}

void remove_joystick(DeviceId device) {
  auto& joysticks = singleton<Joysticks>();
  if (joysticks.contains(device)) backend.detach_joystick(joysticks.at(device));
  joysticks.erase(device);
}

void apply_to_sensors(const Sample& sample) {
  if (sample.control < Control::pad_accelx || sample.control > Control::pad_gyroz) return;
  const int axis = static_cast<int>(sample.control) - static_cast<int>(Control::pad_accelx);
  const bool is_gyro = sample.control >= Control::pad_gyrox;
  const double unit = is_gyro ? std::numbers::pi / 180 : kStandardGravity;
  Sensor& sensor =
      sensor_of(sample.device, is_gyro ? SensorKind::gyroscope : SensorKind::accelerometer);
  sensor.reading.at(axis % 3) = static_cast<float>(sample.value.to_double() * unit);
  sensor.changed = true;
}

}  // namespace

void apply_to_joystick(const Sample& sample) {
  if (sample.kind == SampleKind::unplug) return remove_joystick(sample.device);
  Joystick& joystick = add_joystick(sample.device);
  if (joystick.instance < 0) backend.attach_joystick(joystick);
  if (sample.kind == SampleKind::value) {
    joystick.values[sample.control] = sample.value;
  } else if (sample.kind == SampleKind::gap) {
    joystick.values.clear();
  } else if (sample.kind == SampleKind::battery) {
    joystick.battery = sample.raw;
    backend.post_battery(joystick);
  }
  backend.update_joysticks();
  apply_to_sensors(sample);
}

void attach_joysticks() {
  // Many games count the joysticks once, before they first ask for events.
  for (const Sample& sample : pending_samples()) {
    const bool is_joystick =
        sample.device.kind == DeviceKind::pad || sample.device.kind == DeviceKind::joy;
    if (is_joystick && (sample.kind == SampleKind::present || sample.kind == SampleKind::plug)) {
      add_joystick(sample.device);
    }
  }
  for (auto& [device, joystick] : singleton<Joysticks>()) {
    if (joystick.instance < 0) backend.attach_joystick(joystick);
  }
}

void forget_joystick_instances() {
  for (auto& [device, joystick] : singleton<Joysticks>()) joystick.instance = -1;
}

const Joystick* find_joystick(int instance) {
  for (const auto& [device, joystick] : singleton<Joysticks>()) {
    if (instance >= 0 && joystick.instance == instance) return &joystick;
  }
  return nullptr;
}

JoystickState joystick_state(const Joystick& joystick, bool wants_background_input) {
  const Values at_rest;
  const Values& values = has_focus() || wants_background_input ? joystick.values : at_rest;
  return joystick.device.kind == DeviceKind::pad ? pad_state(values) : plain_state(values);
}

void send_output(DeviceId device, OutputKind kind, std::array<double, 3> levels, Micros duration) {
  Output output{
      .kind = kind, .player = std::min<int>(device.number, kMaxPlayers), .duration = duration};
  std::ranges::transform(levels, output.levels.begin(), Fixed::from_double);
  link::output(output);
}

Sensor& sensor_of(DeviceId device, SensorKind kind) {
  return singleton<Sensors>().try_emplace({device, kind}, Sensor{kind}).first->second;
}

void flush_sensors() {
  const auto& joysticks = singleton<Joysticks>();
  for (auto& [key, sensor] : singleton<Sensors>()) {
    if (!std::exchange(sensor.changed, false) || !sensor.enabled) continue;
    const auto owner = joysticks.find(key.first);
    backend.post_sensor(owner != joysticks.end() ? owner->second.instance : -1, sensor);
  }
}

}  // namespace retap::preload::runtime
