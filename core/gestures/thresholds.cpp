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

}  // namespace

bool past_threshold(const Button& button, const Reading& reading, bool down) {
  const Fixed threshold = down ? button.release : button.press;
  if (button.control.count == 1) {
    return (button.either_way ? magnitude(reading[0]) : reading[0]) >= threshold;
  }
  const std::optional<Sector>& sector = button.control.sector;
  return (!sector || sector_at(reading[0], reading[1]) == sector) &&
         length(reading[0], reading[1], reading[2]) >= threshold;
}

void Thresholds::extend(const Layout& layout, Micros grid_start) {
  gauges_.resize(layout.buttons.size());
  logs_.resize(layout.watches.size());
  crossings_.make_room(layout.buttons.size());
  filtered_.clear();
  for (int watch = 0; watch < std::ssize(layout.watches); ++watch) {
    for (const ButtonId id : layout.watches[watch].buttons) {
      const Button& button = layout.buttons[id];
      Gauge& gauge = gauges_[id];
      gauge.watch = watch;
      if (button.filtered_by == kNoId) continue;
      filtered_.push_back(id);
      if (gauge.filters) continue;
      gauge.filters.emplace(layout.bindings.bindings[button.filtered_by], ControlType::absolute,
                            button.control.count);
      gauge.filters->restart(grid_start);
      gauge.device = button.control.device;
    }
  }
}

Reading Thresholds::reading(ButtonId button, const DeviceAxes& axes, const Layout& layout) const {
  const std::optional<FilterChain>& filters = gauges_[button].filters;
  return filters ? output_of(*filters) : axes.read(layout.buttons[button].control, false);
}

void Thresholds::feed_filters(ButtonId button, DeviceId device, const DeviceAxes& axes,
                              Micros device_time, const GestureView& view) {
  Gauge& gauge = gauges_[button];
  if (!gauge.filters) return;
  const Button& filtered = view.layout.buttons[button];
  const bool raw = view.layout.bindings.bindings[filtered.filtered_by].raw;
  const Reading reading = axes.read(filtered.control, raw);
  const Fixed push = length(reading[0], reading[1], reading[2]);
  // A player's devices share the filters. One that holds the button keeps them, to be heard letting
  // go.
  const bool held = (gauge.reported | view.buttons[button].holders) != 0;
  if (device != gauge.device && (held || push <= gauge.push)) return;
  gauge.filters->apply(view.now, reading);
  gauge.device = device;
  gauge.push = push;
  const bool heads_down = past_threshold(filtered, as_reading(gauge.filters->destination()),
                                         gauge.heads_down && has_device(gauge.reported, device));
  if (heads_down != gauge.heads_down) gauge.heads_since = device_time;
  gauge.heads_down = heads_down;
  gauge.ignored = gauge.ignored && heads_down;
}

Micros Thresholds::device_time_of(const Crossing& crossing, Micros now) {
  Gauge& gauge = gauges_[crossing.button];
  const std::optional<Micros> since = std::exchange(gauge.heads_since, std::nullopt);
  return crossing.reported == gauge.heads_down ? since.value_or(now) : now;
}

void Thresholds::hasten(Gauge& gauge, Micros now) {
  if (!gauge.heads_down) return;
  gauge.filters->run_to(now - Micros{1});
  gauge.filters->jump();
}

void Thresholds::hasten_presses(Micros now) {
  for (const ButtonId button : filtered_) hasten(gauges_[button], now);
}

void Thresholds::check(ButtonId button, DeviceId device, const Reading& reading, bool superseded,
                       const GestureView& view) {
  const Button& analog = view.layout.buttons[button];
  const Gauge& gauge = gauges_[button];
  const bool was_reported = has_device(gauge.reported, device);
  const bool was_seen = has_device(view.buttons[button].holders, device);
  const bool reported = past_threshold(analog, reading, was_reported);
  bool seen = was_seen;
  if (!superseded) {
    seen = was_seen == was_reported ? reported : past_threshold(analog, reading, was_seen);
  }
  if (reported != was_reported || seen != was_seen || logs_[gauge.watch].owes(device)) {
    crossings_.push_back({gauge.watch, button, reported, seen});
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
      if (!gauges_[button].follows(report.device)) continue;
      check(button, report.device, reading(button, report.axes, view.layout), superseded, view);
    }
  }
  return crossings_;
}

void Thresholds::limit(Calm& calm, const DeviceAxes& axes, const GestureView& view) const {
  const DeviceId device = calm.device();
  for (const int id : view.layout.watches_by_kind[index_of(device.kind)]) {
    const Watch& watch = view.layout.watches[id];
    for (const ButtonId index : watch.buttons) {
      const Button& button = view.layout.buttons[index];
      if (!has_device(button.devices, device)) continue;
      const bool down = has_device(gauges_[index].reported, device);
      const std::int64_t press = button.press.millionths;
      const std::int64_t release = button.release.millionths;
      if (watch.control.count != 1 || gauges_[index].filters || logs_[id].owes(device) ||
          down != has_device(view.buttons[index].holders, device)) {
        calm.exclude(watch.axes);
      } else if (!down) {
        calm.limit(watch.axes, button.either_way ? 1 - press : -kSaturated, press - 1);
      } else if (button.either_way && axes.read(watch.control, false)[0] < Fixed{}) {
        calm.limit(watch.axes, -kSaturated, -release);
      } else {
        calm.limit(watch.axes, release, kSaturated);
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
                             [this](ButtonId id) { return gauges_[id].filters->steady(); });
}

void Thresholds::report(const Crossing& crossing, const ControlRef& control, Micros device_time,
                        const Layout& layout, const Instant& moment) {
  DeviceSet& reported = gauges_[crossing.button].reported;
  // A button that was latched is down with no event, and staying down is no press either.
  if (crossing.reported && has_device(reported, control.device)) return;
  set_device(reported, control.device, crossing.reported);
  const bool down = std::ranges::any_of(layout.watches[crossing.watch].buttons, [&](ButtonId id) {
    return has_device(gauges_[id].reported, control.device);
  });
  logs_[crossing.watch].report(down, control, device_time, moment);
}

bool Thresholds::latch(ButtonId button, DeviceId device, const DeviceAxes& axes,
                       const GestureView& view) {
  Gauge& gauge = gauges_[button];
  const bool was_pulled = gauge.heads_down;
  feed_filters(button, device, axes, view.now, view);
  // A pull that the filters hear of only now would otherwise come out of them later, as a press.
  if (!was_pulled) hasten(gauge, view.now);
  if (!gauge.follows(device)) return false;
  if (has_device(view.buttons[button].holders, device)) return true;
  const bool down =
      past_threshold(view.layout.buttons[button], reading(button, axes, view.layout), false);
  // Between its thresholds it now counts as up, so its next press needs an event of its own.
  if (!down && has_device(gauge.reported, device)) logs_[gauge.watch].doubt(device_bit(device));
  set_device(gauge.reported, device, down);
  return down;
}

void Thresholds::forget(DeviceId device, const Layout& layout) {
  for (const int watch : layout.watches_by_kind[index_of(device.kind)]) {
    logs_[watch].forget(device);
    for (const ButtonId button : layout.watches[watch].buttons) {
      Gauge& gauge = gauges_[button];
      set_device(gauge.reported, device, false);
      if (!gauge.filters || gauge.device != device) continue;
      gauge.filters->reset();
      gauge.push = {};
      gauge.heads_down = gauge.ignored = false;
    }
  }
}

}  // namespace retap
