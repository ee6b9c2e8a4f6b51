// The game's pads and joysticks: which there are, and what of their state the game gets to see.
// SDL filters what a real joystick reports and not what a virtual one does, so that is done here.

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "runtime/internal.hpp"

namespace retap::preload::runtime {
namespace {

/// SDL sends nothing of an axis until it has moved further than this.
constexpr int kMostJitter = 32767 / 80;
/// A log's first press comes at the instant of its device, which no game could have opened by then.
constexpr Micros kTimeToOpen{100'000};

bool wants_background_input = false;
bool has_game_mappings = false;
bool is_opening = false;

bool is_open(const Joystick& joystick) {
  return joystick.instance >= 0 && backend.is_open(joystick.instance);
}

/// SDL announces a remapping each time, even of the same line.
void set_mapping(const JoystickModel& model, const std::string& mapping) {
  const std::string line = model.virtual_guid() + ',' + mapping;
  if (!backend.find_mapping(model.virtual_guid()).starts_with(line)) backend.add_mapping(line);
}

void adopt_game_mapping(const JoystickModel& model) {
  // A line for the real device would not fit another layout.
  if (!has_game_mappings || !model.has_own_layout || model.is_anonymous) return;
  const std::string line = backend.find_mapping(guid_text(model.guid));
  const std::size_t comma = line.find(',');
  if (comma == std::string::npos) return;
  std::string rest = line.substr(comma);
  if (const std::size_t sum = rest.find(",crc:"); sum != std::string::npos)
    rest.erase(sum, rest.find(',', sum + 1) - sum);
  set_mapping(model, rest.substr(1));
}

void attach_if_possible(Joystick& joystick) {
  if (joystick.instance >= 0 || !backend.has_joysticks()) return;
  // First, since SDL would make a mapping of its own and keep to it.
  const JoystickModel& model = joystick.model;
  if (model.is_pad) set_mapping(model, model.mapping);
  adopt_game_mapping(model);
  backend.attach_joystick(joystick);
}

Joystick& add_joystick(DeviceId device) {
  if (const auto known = joysticks().find(device); known != joysticks().end()) return known->second;
  Joystick joystick{device, {device.kind, link::describe(device)}};
  joystick.values = joystick.model.description.rests;
  joystick.shown = joystick.model.state_at(joystick.values);
  for (const SensorKind kind : {SensorKind::accelerometer, SensorKind::gyroscope}) {
    const auto index = static_cast<std::size_t>(kind);
    joystick.sensors.at(index) = {kind, joystick.model.sensor_rates.at(index)};
  }
  return joysticks().emplace(device, std::move(joystick)).first->second;
}

void show_axis(Joystick& joystick, std::size_t axis, std::int16_t value) {
  std::int16_t& shown = joystick.shown.axes[axis];
  const int rest = joystick.axes_at_opening[axis];
  const bool moves_out = (value > rest && value >= shown) || (value < rest && value <= shown);
  if (value == shown || (moves_out && !joysticks_are_heard())) return;
  if (!joystick.has_moved[axis]) {
    if (std::abs(value - shown) <= kMostJitter) return;
    joystick.has_moved[axis] = true;
    backend.post_axis(joystick.instance, static_cast<int>(axis), shown);
  }
  shown = value;
}

/// Without the focus, a control can only go back towards its rest.
void show_state(Joystick& joystick) {
  const JoystickState wanted = joystick.model.state_at(joystick.values);
  if (!is_open(joystick) || joystick.has_moved.size() != wanted.axes.size()) {
    joystick.shown = wanted;
    return;
  }
  const JoystickState before = joystick.shown;
  for (std::size_t axis = 0; axis < wanted.axes.size(); ++axis)
    show_axis(joystick, axis, wanted.axes[axis]);
  const auto heard = [](std::uint8_t next, std::uint8_t shown) {
    return next == 0 || joysticks_are_heard() ? next : shown;
  };
  JoystickState& shown = joystick.shown;
  std::ranges::transform(wanted.buttons, before.buttons, shown.buttons.begin(), heard);
  std::ranges::transform(wanted.hats, before.hats, shown.hats.begin(), heard);
  if (shown.axes == before.axes && shown.buttons == before.buttons && shown.hats == before.hats)
    return;
  joystick.has_changed = true;
  backend.update_joysticks();
}

/// A hat that flips from one side to the other is two samples, and was one event.
bool is_half_of_flip(const Sample& sample, const Sample* next) {
  const int from_dpad = static_cast<int>(sample.control) - static_cast<int>(Control::pad_dpup);
  const int from_hat = static_cast<int>(sample.control) - static_cast<int>(Control::first_joy_hat);
  const bool is_dpad = from_dpad >= 0 && from_dpad < 4;
  if (next == nullptr || (!is_dpad && (from_hat < 0 || from_hat >= 4 * kJoyHats))) return false;
  const Control opposite = nth(sample.control, (is_dpad ? from_dpad : from_hat) % 2 == 0 ? 1 : -1);
  return sample.value == Fixed{} && next->control == opposite && next->value != Fixed{};
}

void change_control(Joystick& joystick, const Sample& sample, const Sample* next) {
  if (is_finger(sample.control)) return apply_to_touchpad(joystick, sample);
  joystick.values[sample.control] = sample.value;
  const bool is_sensor =
      sample.control >= Control::pad_accelx && sample.control <= Control::pad_gyroz;
  if (!is_sensor && !is_half_of_flip(sample, next)) show_state(joystick);
}

void release_held_back(Joystick& joystick) {
  for (const Sample& sample : std::exchange(joystick.held_back, {})) {
    const EventTime time(sample.time);
    change_control(joystick, sample, nullptr);
  }
  flush_touchpad(joystick);
}

void remove_joystick(DeviceId device) {
  const auto found = joysticks().find(device);
  if (found == joysticks().end()) return;
  lift_fingers(found->second.touchpad);
  flush_touchpad(found->second);
  if (found->second.instance >= 0) backend.detach_joystick(found->second);
  joysticks().erase(found);
}

}  // namespace

std::map<DeviceId, Joystick>& joysticks() { return singleton<std::map<DeviceId, Joystick>>(); }

bool joysticks_are_heard() { return has_focus() || wants_background_input; }

void apply_to_joystick(const Sample& sample, const Sample* next) {
  if (sample.kind == SampleKind::unplug) return remove_joystick(sample.device);
  Joystick& joystick = add_joystick(sample.device);
  attach_if_possible(joystick);
  if (!joystick.first_sample) {
    joystick.first_sample = sample.time;
    joystick.first_pump = now();
  }
  const bool is_early = sample.time <= *joystick.first_sample + kTimeToOpen && !is_open(joystick);
  if (sample.kind == SampleKind::value && is_early) return joystick.held_back.push_back(sample);
  if (sample.kind == SampleKind::value) {
    if (!joystick.held_back.empty()) release_held_back(joystick);
    change_control(joystick, sample, next);
  } else if (sample.kind == SampleKind::gap) {
    joystick.held_back.clear();
    joystick.values = joystick.model.description.rests;
    lift_fingers(joystick.touchpad);
    show_state(joystick);
  } else if (sample.kind == SampleKind::battery) {
    joystick.battery = sample.raw;
    if (is_open(joystick)) backend.post_battery(joystick);
  }
}

void release_held_back_samples() {
  for (auto& [device, joystick] : joysticks()) {
    if (joystick.held_back.empty()) continue;
    // A game may open it as a joystick at one event, and as a pad at the next.
    const bool is_ready =
        is_open(joystick) && (now() > joystick.first_pump || !backend.has_unread_pad());
    if (is_ready || now() > joystick.first_pump + kTimeToOpen) release_held_back(joystick);
  }
}

void show_joysticks() {
  for (auto& [device, joystick] : joysticks()) {
    if (joystick.held_back.empty()) show_state(joystick);
  }
}

void complete_joystick_updates() {
  for (auto& [device, joystick] : joysticks()) {
    if (std::exchange(joystick.has_changed, false)) backend.post_update_complete(joystick.instance);
  }
}

void attach_joysticks() {
  // Many games count the joysticks once, before they first ask for events.
  for (const Sample& sample : std::vector(pending_samples())) {
    const bool is_joystick =
        sample.device.kind == DeviceKind::pad || sample.device.kind == DeviceKind::joy;
    if (is_joystick && (sample.kind == SampleKind::present || sample.kind == SampleKind::plug)) {
      add_joystick(sample.device);
    }
  }
  for (auto& [device, joystick] : joysticks()) attach_if_possible(joystick);
}

void forget_joystick_instances() {
  for (auto& [device, joystick] : joysticks()) joystick.instance = -1;
}

Joystick* find_joystick(int instance) {
  for (auto& [device, joystick] : joysticks()) {
    if (instance >= 0 && joystick.instance == instance) return &joystick;
  }
  return nullptr;
}

void open_joystick(int instance, const std::function<void()>& open) {
  Joystick* joystick = find_joystick(instance);
  if (joystick == nullptr || is_open(*joystick)) return open();
  joystick->shown = joystick->model.state_at(joystick->values);
  joystick->axes_at_opening = joystick->shown.axes;
  joystick->has_moved.assign(joystick->shown.axes.size(), false);
  for (Sensor& sensor : joystick->sensors) enable_sensor(sensor, false);
  const bool was_opening = std::exchange(is_opening, true);
  open();
  backend.update_joysticks();
  is_opening = was_opening;
}

bool read_axis_at_opening(const Joystick* joystick, int axis, std::int16_t* value) {
  if (joystick == nullptr || axis < 0 || axis >= std::ssize(joystick->axes_at_opening))
    return false;
  if (value != nullptr) *value = joystick->axes_at_opening[axis];
  return true;
}

bool is_opening_joystick() { return is_opening; }

void note_hint(const char* name, const char* value) {
  // SDL's own is fixed, since it goes by the real focus.
  if (name != nullptr && std::string_view(name) == "SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS")
    wants_background_input = is_hint_on(value, false);
}

void note_game_mappings() {
  has_game_mappings = true;
  for (const auto& [device, joystick] : joysticks()) {
    if (joystick.instance >= 0) adopt_game_mapping(joystick.model);
  }
}

void send_output(DeviceId device, OutputKind kind, std::array<double, 3> levels, Micros duration) {
  Output output{
      .kind = kind, .player = std::min<int>(device.number, kMaxPlayers), .duration = duration};
  std::ranges::transform(levels, output.levels.begin(), Fixed::from_double);
  link::output(output);
}

}  // namespace retap::preload::runtime
