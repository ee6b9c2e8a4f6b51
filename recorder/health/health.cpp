#include "health/health.hpp"

#include <algorithm>
#include <cmath>

#include "model/scale.hpp"

namespace retap {
namespace {

/// The stick that an axis is half of, or the axis alone; empty for what has no place to rest.
std::optional<ControlRef> stick_of(DeviceId device, Control control) {
  if (control >= Control::pad_leftx && control <= Control::pad_righty) {
    const Control x = control < Control::pad_rightx ? Control::pad_leftx : Control::pad_rightx;
    return ControlRef{device, {x, nth(x, 1)}, 2};
  }
  const bool joy_axis = control >= Control::first_joy_axis && control < Control::first_joy_hat;
  if (is_trigger(control) || joy_axis) return ControlRef{device, {control}, 1};
  return std::nullopt;
}

std::optional<double> outer_dead_zone(const StickRange& range) {
  constexpr double kPushedToTheRim = 0.6;
  const double reach =
      std::min({-range.lowest[0], range.highest[0], -range.lowest[1], range.highest[1]});
  if (reach < kPushedToTheRim) return std::nullopt;
  return (std::floor(reach * 100) - 2) / 100;
}

}  // namespace

void HealthMeter::write(const TakeHeader& header, std::span<const Record> records) {
  if (!records.empty())
    add_new_channels(header, channels_.empty() ? Micros{0} : records.front().time);
  for (const Record& record : records) {
    if (record.kind == RecordKind::value || record.kind == RecordKind::state) {
      add_value(header.channels[record.index], record);
    } else if (record.kind == RecordKind::gap) {
      DeviceHealth& health = devices_[record.index];
      if (health.gaps++ == 0) health.first_gap = record.time;
    }
  }
}

void HealthMeter::add_new_channels(const TakeHeader& header, Micros time) {
  devices_.resize(header.devices.size());
  rates_.resize(header.devices.size());
  while (channels_.size() < header.channels.size()) {
    const Channel& channel = header.channels[channels_.size()];
    ChannelState& state = channels_.emplace_back();
    state.is_switch = channel.type == ChannelType::button || channel.negative != Control::none;
    if (state.is_switch) {
      state.side = side_of(channel, channel.rest);
    } else {
      join_stick(header, channel, time, state);
    }
  }
}

void HealthMeter::join_stick(const TakeHeader& header, const Channel& channel, Micros time,
                             ChannelState& state) {
  const auto control = stick_of(device_of(header, channel), channel.control);
  if (!control) return;
  state.axis = channel.control == control->parts[0] ? 0 : 1;
  state.stick = std::ranges::find(sticks_, *control, &Stick::control) - sticks_.begin();
  if (*state.stick < sticks_.size()) return;
  StickPoint start{};
  for (const Channel& half : header.channels) {
    for (std::size_t axis = 0; axis < control->count; ++axis) {
      if (half.device == channel.device && half.control == control->parts[axis]) {
        start[axis] = normalise(half, half.rest).to_double();
      }
    }
  }
  sticks_.push_back({channel.device, *control, StickMeter(time, start)});
}

void HealthMeter::add_value(const Channel& channel, const Record& record) {
  const ChannelState& state = channels_[record.index];
  const Micros time = record.time - record.late;
  if (state.is_switch) {
    add_switch(channel, record);
    return;
  }
  if (state.stick) {
    sticks_[*state.stick].meter.move(time, state.axis,
                                     normalise(channel, record.value).to_double());
  }
  if (record.kind == RecordKind::value) rates_[channel.device].add(time);
}

void HealthMeter::add_switch(const Channel& channel, const Record& record) {
  ChannelState& state = channels_[record.index];
  const Micros time = record.time - record.late;
  const int side = side_of(channel, record.value);
  if (side == state.side) return;
  if (side != 0 && record.kind == RecordKind::value) {
    ++devices_[channel.device].presses;
    const Micros open_for = std::max(time - state.released, Micros{0});
    if (side == state.released_side && open_for < kBounceWindow) {
      if (state.bounce.count++ == 0) state.bounce.first = time;
      state.bounce.shortest = std::min(state.bounce.shortest, open_for);
    }
  }
  state.released_side = state.side;
  state.released = time;
  state.side = side;
}

void HealthMeter::finish(const TakeHeader& header, Micros end_time) {
  add_new_channels(header, channels_.empty() ? Micros{0} : end_time);
  for (std::size_t index = 0; index < devices_.size(); ++index) {
    devices_[index].rate = rates_[index].rate();
  }
  for (const auto& [device, control, meter] : sticks_) {
    const StickRange& range = meter.range();
    if (range.lowest == StickPoint{} && range.highest == StickPoint{}) continue;
    devices_[device].axes.push_back({control_name(control), control.count, range,
                                     meter.rest(end_time), outer_dead_zone(range)});
  }
  for (std::size_t index = 0; index < channels_.size(); ++index) {
    if (channels_[index].bounce.count == 0) continue;
    const Channel& channel = header.channels[index];
    const bool one_control = channel.control != Control::none && channel.negative == Control::none;
    devices_[channel.device].bounces.emplace_back(channels_[index].bounce).control =
        one_control ? control_name(device_of(header, channel), channel.control) : channel.label;
  }
}

}  // namespace retap
