#include "inputs/axis_path.hpp"

#include <algorithm>
#include <limits>

#include "model/scale.hpp"

namespace retap {
namespace {

/// Reports that are further apart than this belong to two movements.
constexpr Micros kLongestPause{20'000};
constexpr Fixed kHundredth{10'000};
/// A gyroscope reads in degrees a second, where a stick's tolerance would keep all of its noise.
constexpr int kGyroScale = 100;

}  // namespace

Fixed round_to(Fixed value, Fixed unit) {
  return {divide_rounded(value.millionths, unit.millionths) * unit.millionths};
}

ControlRef axis_group(DeviceId device, Control axis) {
  for (const char* name : {"pad.lstick", "pad.rstick", "pad.accel", "pad.gyro", "pointer.pos",
                           "mouse.move", "mouse.wheel"}) {
    ControlRef group = parse_control(name).value();
    group.device = device;
    if (std::ranges::count(group.parts, axis) != 0) return group;
  }
  return {device, {axis}, 1};
}

void AxisPath::add(const Sample& sample, std::size_t turn) {
  const bool relative = control_type(sample.control) == ControlType::relative;
  if (points_.empty() || points_.back().time != sample.time || points_.back().unplugged) {
    const bool carries_on = !relative && !points_.empty();
    points_.push_back({sample.time, turn, carries_on ? points_.back().position : Position{}});
  }
  const auto part = std::ranges::find(control_.parts, sample.control) - control_.parts.begin();
  Fixed& value = points_.back().position[part];
  const Fixed highest = Fixed::from_int(is_sensor(sample.control) ? kSensorLimit : 1);
  const Fixed lowest = is_trigger(sample.control) ? Fixed{} : -highest;
  value = relative ? value + sample.value : std::clamp(sample.value, lowest, highest);
}

void AxisPath::unplug(Micros time) { points_.push_back({.time = time, .unplugged = true}); }

void AxisPath::retell(Fixed tolerance, std::vector<PlacedStep>& steps) const {
  if (control_type(control_.parts[0]) == ControlType::relative) {
    retell_movements(tolerance == Fixed{} ? Micros{0} : kLongestPause, steps);
  } else {
    const int scale = control_.parts[0] == Control::pad_gyrox ? kGyroScale : 1;
    retell_positions({tolerance.millionths * scale}, steps);
  }
}

void AxisPath::retell_movements(Micros slice, std::vector<PlacedStep>& steps) const {
  std::optional<Micros> slice_end;
  for (const Point& point : points_) {
    if (point.unplugged) {
      slice_end.reset();
      continue;
    }
    if (point.time >= slice_end) {
      steps.push_back({point.time, point.turn, {InputVerb::move_by, control_}});
      slice_end = point.time + slice;
    }
    Position& sum = steps.back().step.amounts;
    std::ranges::transform(sum, point.position, sum.begin(), std::plus{});
  }
}

bool AxisPath::follows_on(std::size_t index) const {
  return index > 0 && index < points_.size() && !points_[index].unplugged &&
         !points_[index - 1].unplugged &&
         points_[index].time - points_[index - 1].time <= kLongestPause;
}

/// The last point that a straight line from `from` can end at. Each point on the way narrows the
/// slopes that pass near it.
std::size_t AxisPath::ramp_end(std::size_t first, Micros start, const Position& from,
                               Fixed tolerance) const {
  constexpr double kAny = std::numeric_limits<double>::infinity();
  std::array<std::pair<double, double>, 4> slopes;
  slopes.fill({-kAny, kAny});
  for (std::size_t last = first;; ++last) {
    const auto elapsed = static_cast<double>((points_[last].time - start).count());
    for (int part = 0; part < control_.count; ++part) {
      const Fixed rise = points_[last].position[part] - from[part];
      auto& [least, most] = slopes[part];
      const double slope = rise.to_double() / elapsed;
      if (slope < least || slope > most) return last - 1;
      least = std::max(least, (rise - tolerance).to_double() / elapsed);
      most = std::min(most, (rise + tolerance).to_double() / elapsed);
    }
    if (!follows_on(last + 1)) return last;
  }
}

void AxisPath::retell_positions(Fixed tolerance, std::vector<PlacedStep>& steps) const {
  Position held{};
  const auto strays = [&](std::size_t index) {
    const Position& position = points_[index].position;
    if (position == Position{} && !follows_on(index + 1)) return position != held;
    return !std::ranges::equal(position, held, [&](Fixed one, Fixed other) {
      return std::max(one - other, other - one) <= tolerance;
    });
  };
  for (std::size_t index = 0; index < points_.size(); ++index) {
    if (points_[index].unplugged) held = {};
    if (!strays(index)) continue;
    PlacedStep move{points_[index].time, points_[index].turn, {InputVerb::move_to, control_}};
    if (tolerance != Fixed{}) {
      const Point& start = points_[follows_on(index) ? index - 1 : index];
      const std::size_t last = follows_on(index) ? ramp_end(index, start.time, held, tolerance) : 0;
      if (last > index + 1) {
        move.time = start.time;
        move.step.duration = points_[last].time - start.time;
        index = last;
      }
    }
    held = points_[index].position;
    for (Fixed& value : held) value = tolerance < kHundredth ? value : round_to(value, kHundredth);
    move.step.amounts = held;
    steps.push_back(move);
  }
}

}  // namespace retap
