#include "gestures/thresholds.hpp"

#include <algorithm>
#include <utility>

#include "support/fixed_math.hpp"

namespace retap {
namespace {

Sector sector_at(Fixed x, Fixed y) {
  constexpr Fixed kTangentOfHalfASector{414'214};
  const bool right = x > Fixed{};
  const bool up = y > Fixed{};
  if (magnitude(y) < multiply(magnitude(x), kTangentOfHalfASector)) {
    return right ? Sector::right : Sector::left;
  }
  if (magnitude(x) < multiply(magnitude(y), kTangentOfHalfASector)) {
    return up ? Sector::up : Sector::down;
  }
  if (up) return right ? Sector::up_right : Sector::up_left;
  return right ? Sector::down_right : Sector::down_left;
}

Reading as_reading(const Axes& position) { return {position[0], position[1], position[2]}; }
Reading output_of(const FilterChain& filters) { return as_reading(filters.position()); }

/// Whether a reading puts an analog button down, given whether it is down now.
bool past_threshold(const Button& button, const Reading& reading, bool down) {
  const Fixed threshold = down ? button.release : button.press;
  if (button.control.count == 1) {
    return (button.either_way ? magnitude(reading[0]) : reading[0]) >= threshold;
  }
  const std::optional<Sector>& sector = button.control.sector;
  return (!sector || sector_at(reading[0], reading[1]) == sector) && length(reading) >= threshold;
}

}  // namespace

void Thresholds::extend(const Layout& layout, Micros grid_start) {
  states_.resize(layout.buttons.size());
  logs_.resize(layout.watches.size());
  crossings_.reserve(layout.buttons.size());
  filtered_.clear();
  for (int watch = 0; watch < std::ssize(layout.watches); ++watch) {
    for (const ButtonId id : layout.watches[watch].buttons) {
      const Button& button = layout.buttons[id];
      AnalogButton& state = states_[id];
      state.watch = watch;
      if (button.filtered_by == kNoId) continue;
      filtered_.push_back(id);
      if (state.filters) continue;
      state.filters.emplace(layout.bindings.bindings[button.filtered_by], ControlType::absolute,
                            button.control.count);
      state.filters->restart(grid_start);
      state.device = button.control.device;
    }
  }
}

Reading Thresholds::reading(ButtonId button, const DeviceAxes& axes, const Layout& layout) const {
  const std::optional<FilterChain>& filters = states_[button].filters;
  return filters ? output_of(*filters) : axes.read(layout.buttons[button].control, false);
}

void Thresholds::feed_filters(ButtonId button, DeviceId device, const DeviceAxes& axes,
                              Micros device_time, const GestureView& view) {
  AnalogButton& state = states_[button];
  if (!state.filters) return;
  const Button& filtered = view.layout.buttons[button];
  const bool raw = view.layout.bindings.bindings[filtered.filtered_by].raw;
  const Reading reading = axes.read(filtered.control, raw);
  const Fixed deflection = length(reading);
  // A player's devices share the filters. The one that holds the button keeps them until its
  // release.
  const bool held = (state.reported | view.buttons[button].holders) != 0;
  if (device != state.device && (held || deflection <= state.deflection)) return;
  state.filters->apply(view.now, reading);
  state.device = device;
  state.deflection = deflection;
  const bool target_down = past_threshold(filtered, as_reading(state.filters->destination()),
                                          state.target_down && has_device(state.reported, device));
  if (target_down != state.target_down) state.target_since = device_time;
  state.target_down = target_down;
  state.ignored = state.ignored && target_down;
}

Micros Thresholds::device_time_of(const Crossing& crossing, Micros now) {
  AnalogButton& state = states_[crossing.button];
  const std::optional<Micros> since = std::exchange(state.target_since, std::nullopt);
  return crossing.reported == state.target_down ? since.value_or(now) : now;
}

void Thresholds::skip_delay(AnalogButton& state, Micros now) {
  if (!state.target_down) return;
  state.filters->run_to(now - Micros{1});
  state.filters->jump();
}

void Thresholds::skip_press_delays(Micros now) {
  for (const ButtonId button : filtered_) skip_delay(states_[button], now);
}

void Thresholds::check(ButtonId button, DeviceId device, const Reading& reading, bool superseded,
                       const GestureView& view) {
  const Button& analog = view.layout.buttons[button];
  const AnalogButton& state = states_[button];
  const bool was_reported = has_device(state.reported, device);
  const bool was_seen = has_device(view.buttons[button].holders, device);
  const bool reported = past_threshold(analog, reading, was_reported);
  bool seen = was_seen;
  if (!superseded) {
    seen = was_seen == was_reported ? reported : past_threshold(analog, reading, was_seen);
  }
  if (reported != was_reported || seen != was_seen || logs_[state.watch].is_unhandled(device)) {
    crossings_.push_back({state.watch, button, reported, seen});
  }
}

const BoundedList<Crossing>& Thresholds::read(const AxisReport& report, const GestureView& view) {
  crossings_.clear();
  for (const int id : view.layout.watches_by_kind[index_of(report.device.kind)]) {
    const Watch& watch = view.layout.watches[id];
    if ((watch.axes & report.changed) == 0) continue;
    const bool superseded = (watch.axes & report.axes.superseded) != 0;
    for (const ButtonId button : watch.buttons) {
      if (!has_device(view.layout.buttons[button].devices, report.device)) continue;
      if (!superseded) feed_filters(button, report.device, report.axes, report.device_time, view);
      if (!states_[button].follows(report.device)) continue;
      check(button, report.device, reading(button, report.axes, view.layout), superseded, view);
    }
  }
  return crossings_;
}

void Thresholds::limit(QuietRanges& quiet, const DeviceAxes& axes, const GestureView& view) const {
  const DeviceId device = quiet.device();
  for (const int id : view.layout.watches_by_kind[index_of(device.kind)]) {
    const Watch& watch = view.layout.watches[id];
    for (const ButtonId index : watch.buttons) {
      const Button& button = view.layout.buttons[index];
      if (!has_device(button.devices, device)) continue;
      const bool down = has_device(states_[index].reported, device);
      const std::int64_t press = button.press.millionths;
      const std::int64_t release = button.release.millionths;
      if (watch.control.count != 1 || states_[index].filters || logs_[id].is_unhandled(device) ||
          down != has_device(view.buttons[index].holders, device)) {
        quiet.exclude(watch.axes);
      } else if (!down) {
        quiet.limit(watch.axes, button.either_way ? 1 - press : -kSaturated, press - 1);
      } else if (button.either_way && axes.read(watch.control, false)[0] < Fixed{}) {
        quiet.limit(watch.axes, -kSaturated, -release);
      } else {
        quiet.limit(watch.axes, release, kSaturated);
      }
    }
  }
}

const BoundedList<Crossing>& Thresholds::read_filtered(ButtonId button, const GestureView& view) {
  crossings_.clear();
  check(button, last_device(button), output_of(filters(button)), false, view);
  return crossings_;
}

bool Thresholds::steady() const {
  return std::ranges::all_of(filtered_,
                             [this](ButtonId id) { return states_[id].filters->steady(); });
}

void Thresholds::report(const Crossing& crossing, const ControlRef& control, Micros device_time,
                        const Layout& layout, const EventWriter& events) {
  DeviceSet& reported = states_[crossing.button].reported;
  // A button that was latched is down with no event, and staying down is no press either.
  if (crossing.reported && has_device(reported, control.device)) return;
  set_device(reported, control.device, crossing.reported);
  const bool down = std::ranges::any_of(layout.watches[crossing.watch].buttons, [&](ButtonId id) {
    return has_device(states_[id].reported, control.device);
  });
  logs_[crossing.watch].report(down, control, device_time, events);
}

bool Thresholds::latch(ButtonId button, DeviceId device, const DeviceAxes& axes,
                       const GestureView& view) {
  AnalogButton& state = states_[button];
  const bool was_target_down = state.target_down;
  feed_filters(button, device, axes, view.now, view);
  // A pull that reaches the filters only now would otherwise come out of them later, as a press.
  if (!was_target_down) skip_delay(state, view.now);
  if (!state.follows(device)) return false;
  if (has_device(view.buttons[button].holders, device)) return true;
  const bool down =
      past_threshold(view.layout.buttons[button], reading(button, axes, view.layout), false);
  // Between its thresholds it now counts as up, so its next press needs an event of its own.
  if (!down && has_device(state.reported, device))
    logs_[state.watch].mark_unknown(device_bit(device));
  set_device(state.reported, device, down);
  return down;
}

void Thresholds::forget(DeviceId device, const Layout& layout) {
  for (const int watch : layout.watches_by_kind[index_of(device.kind)]) {
    logs_[watch].forget(device);
    for (const ButtonId button : layout.watches[watch].buttons) {
      AnalogButton& state = states_[button];
      set_device(state.reported, device, false);
      if (!state.filters || state.device != device) continue;
      state.filters->reset();
      state.deflection = {};
      state.target_down = state.ignored = false;
    }
  }
}

}  // namespace retap
