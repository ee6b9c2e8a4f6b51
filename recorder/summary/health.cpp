#include "summary/health.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <cmath>

#include "base/json.hpp"
#include "base/quoting.hpp"
#include "model/scale.hpp"

namespace retap::inline recorder {

// Report rate.

void ReportRateMeter::add(Micros time) {
  // Older kernels stamp each event of a report on its own. 8 kHz is 125 us.
  constexpr Micros kLongestReport{80};
  if (report_start_ && time - *report_start_ <= kLongestReport) return;
  const auto interval = static_cast<double>((time - report_start_.value_or(time)).count());
  report_start_ = time;
  if (interval == 0 || interval >= (1 << kOctaves)) return;
  Intervals& bin = bins_[static_cast<std::size_t>(std::log2(interval) * kBinsPerOctave)];
  bin.count += 1;
  bin.sum += interval;
  bin.squares += interval * interval;
}

ReportRateMeter::Intervals ReportRateMeter::between(double shortest_us, double longest_us) const {
  Intervals total;
  for (const Intervals& bin : bins_) {
    if (bin.count == 0 || bin.mean() < shortest_us || bin.mean() > longest_us) continue;
    total = {total.count + bin.count, total.sum + bin.sum, total.squares + bin.squares};
  }
  return total;
}

std::optional<ReportRate> ReportRateMeter::rate() const {
  constexpr double kFewestIntervals = 10;
  constexpr double kCommonShare = 0.1;
  const double common = std::max(kFewestIntervals, kCommonShare * between(0, 1 << kOctaves).count);
  for (const Intervals& bin : bins_) {
    if (bin.count == 0 || between(bin.mean(), 1.25 * bin.mean()).count < common) continue;
    // Centres on the cluster, which reaches half way to the next multiple.
    Intervals cluster = bin;
    for (int round = 0; round < 4; ++round)
      cluster = between(0.5 * cluster.mean(), 1.5 * cluster.mean());
    const double variance = cluster.squares / cluster.count - cluster.mean() * cluster.mean();
    return ReportRate{cluster.mean(), std::sqrt(std::max(variance, 0.0))};
  }
  return std::nullopt;
}

// Sticks at rest.

namespace {

constexpr double kWidestDwell = 0.1;
constexpr double kShortestRestSeconds = 0.25;
constexpr double kFarthestRest = 0.35;        // worn sticks rest at over 0.2
constexpr double kHiddenShareOfRests = 0.95;  // the others may be a gentle thumb
constexpr int kDeadZoneMarginHundredths = 2;

}  // namespace

void StickRange::include(StickPoint point) {
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    lowest[axis] = std::min(lowest[axis], point[axis]);
    highest[axis] = std::max(highest[axis], point[axis]);
  }
}

void StickMeter::move(Micros time, std::size_t axis, double value) {
  wait_until(time);
  point_[axis] = value;
  range_.include(point_);
  dwell_.box.include(point_);
  if (dwell_.box.highest[axis] - dwell_.box.lowest[axis] > kWidestDwell) end_dwell();
}

void StickMeter::wait_until(Micros time) {
  if (time <= now_) return;
  const double seconds = std::chrono::duration<double>(time - now_).count();
  now_ = time;
  dwell_.seconds += seconds;
  for (std::size_t axis = 0; axis < point_.size(); ++axis) {
    dwell_.sum[axis] += seconds * point_[axis];
    dwell_.squares += seconds * point_[axis] * point_[axis];
  }
}

void StickMeter::end_dwell() {
  const Dwell dwell = dwell_;
  dwell_ = {{point_, point_}};
  if (dwell.seconds < kShortestRestSeconds) return;
  const double radius = std::hypot(dwell.sum[0], dwell.sum[1]) / dwell.seconds;
  if (radius > kFarthestRest) return;
  const double variance = std::max(dwell.squares / dwell.seconds - radius * radius, 0.0);
  rest_seconds_ += dwell.seconds;
  rest_sum_ = {rest_sum_[0] + dwell.sum[0], rest_sum_[1] + dwell.sum[1]};
  rest_variance_sum_ += variance * dwell.seconds;
  const double reach = radius + 3 * std::sqrt(variance);
  assert(reach < 1);
  constexpr double kRoundingError = 1e-3;
  seconds_by_reach_[static_cast<std::size_t>(std::ceil(reach * 100 - kRoundingError))] +=
      dwell.seconds;
}

std::optional<StickRest> StickMeter::rest(Micros end_time) const {
  StickMeter ended = *this;
  ended.wait_until(end_time);
  ended.end_dwell();
  const double seconds = ended.rest_seconds_;
  if (seconds == 0) return std::nullopt;
  int hundredths = 0;
  double hidden = ended.seconds_by_reach_[0];
  while (hidden < kHiddenShareOfRests * seconds) hidden += ended.seconds_by_reach_[++hundredths];
  return StickRest{{ended.rest_sum_[0] / seconds, ended.rest_sum_[1] / seconds},
                   std::sqrt(ended.rest_variance_sum_ / seconds),
                   (hundredths + kDeadZoneMarginHundredths) / 100.0};
}

// A whole take.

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

// Reports.

namespace {

/// Never `-0`.
double rounded_to(double number, int decimals) {
  const double scale = std::pow(10, decimals);
  return std::round(number * scale) / scale + 0.0;
}

std::string stick_place(const AxisHealth& axis, StickPoint point) {
  const double x = rounded_to(point[0], 3);
  return axis.axes == 1 ? fmt::format("{:.3f}", x)
                        : fmt::format("({:.3f}, {:.3f})", x, rounded_to(point[1], 3));
}

void add_axis_lines(const AxisHealth& axis, std::vector<std::string>& lines) {
  const std::string range =
      fmt::format("ranges from {} to {}", stick_place(axis, axis.range.lowest),
                  stick_place(axis, axis.range.highest));
  if (!axis.rest) {
    lines.push_back(fmt::format("{}: never rests near 0, {}", axis.control, range));
    return;
  }
  lines.push_back(fmt::format("{}: rests at {}, trembles by {:.4f}, {}", axis.control,
                              stick_place(axis, axis.rest->place), axis.rest->tremble, range));
  lines.push_back(fmt::format("{}: a dead zone that suits is inner = {:.2f}{}", axis.control,
                              axis.rest->dead_zone,
                              axis.outer ? fmt::format(", outer = {:.2f}", *axis.outer) : ""));
}

Json point_json(const AxisHealth& axis, StickPoint point) {
  Json parts;
  for (std::size_t i = 0; i < axis.axes; ++i) parts.push_back(rounded_to(point[i], 4));
  return parts;
}

Json axis_json(const AxisHealth& axis) {
  const Json unknown;
  return {{"control", axis.control},
          {"min", point_json(axis, axis.range.lowest)},
          {"max", point_json(axis, axis.range.highest)},
          {"rest", axis.rest ? point_json(axis, axis.rest->place) : unknown},
          {"tremble", axis.rest ? Json(rounded_to(axis.rest->tremble, 4)) : unknown},
          {"deadzone_inner", axis.rest ? Json(axis.rest->dead_zone) : unknown},
          {"deadzone_outer", axis.outer ? Json(*axis.outer) : unknown}};
}

}  // namespace

std::vector<std::string> health_lines(const DeviceHealth& health) {
  std::vector<std::string> lines;
  lines.push_back(health.rate ? fmt::format("report rate: {:.0f} Hz, with {:.0f}us of jitter",
                                            1e6 / health.rate->period_us, health.rate->jitter_us)
                              : "report rate: too little movement to tell");
  lines.push_back(health.gaps == 0 ? "gaps: none"
                                   : fmt::format("gaps: {}, the first at {}", health.gaps,
                                                 format_time(health.first_gap)));
  for (const AxisHealth& axis : health.axes) add_axis_lines(axis, lines);
  if (health.bounces.empty() && health.presses > 0) lines.emplace_back("switch bounce: none");
  for (const Bounce& bounce : health.bounces) {
    lines.push_back(fmt::format("switch bounce: {} on {}, the first at {}, the shortest {} long",
                                bounce.count, printable(bounce.control), format_time(bounce.first),
                                format_time(bounce.shortest)));
  }
  return lines;
}

Json health_json(const DeviceHealth& health) {
  Json json{{"report_rate_hz", nullptr},
            {"jitter_us", nullptr},
            {"gaps", health.gaps},
            {"axes", Json::array()},
            {"bounces", Json::array()}};
  if (health.rate) {
    json["report_rate_hz"] = rounded_to(1e6 / health.rate->period_us, 1);
    json["jitter_us"] = rounded_to(health.rate->jitter_us, 1);
  }
  for (const AxisHealth& axis : health.axes) json["axes"].push_back(axis_json(axis));
  for (const Bounce& bounce : health.bounces) {
    json["bounces"].push_back({{"control", bounce.control},
                               {"count", bounce.count},
                               {"first_us", bounce.first.count()},
                               {"shortest_us", bounce.shortest.count()}});
  }
  return json;
}

}  // namespace retap::inline recorder
