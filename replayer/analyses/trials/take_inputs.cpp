#include "analyses/trials/take_inputs.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "feeds/record_feed.hpp"
#include "model/scale.hpp"

namespace retap::inline analyses {
namespace {

/// Reports that are further apart than this belong to two movements.
constexpr Micros kLongestPause{20'000};
constexpr Fixed kHundredth{10'000};
/// A gyroscope reads in degrees a second, where a stick's tolerance would keep all of its noise.
constexpr int kGyroScale = 100;

/// Turns samples back into the steps that would give them.
class StepWriter {
 public:
  explicit StepWriter(std::optional<Fixed> tolerance) : tolerance_(tolerance) {}

  void add(const Sample& sample) {
    ++turn_;
    switch (sample.kind) {
      case SampleKind::value:
        control_type(sample.control) == ControlType::button ? add_button(sample) : add_axis(sample);
        break;
      case SampleKind::repeat:
        write(InputVerb::repeat, sample);
        break;
      case SampleKind::present:
        break;
      case SampleKind::plug:
        write(InputVerb::plug, sample);
        break;
      case SampleKind::unplug:
      case SampleKind::gap:
        add_unplug(sample);
        break;
      case SampleKind::battery:
        write(InputVerb::battery, sample).amounts[0] =
            Fixed::from_int(std::clamp(sample.raw, 0, 100));
        break;
      case SampleKind::blur:
        write(InputVerb::blur, sample);
        break;
      case SampleKind::focus:
        write(InputVerb::focus, sample);
        break;
    }
  }

  std::vector<PlacedStep> finish() {
    for (const auto& [key, path] : paths_) path.retell(*tolerance_, steps_);
    std::ranges::stable_sort(
        steps_, {}, [](const PlacedStep& step) { return std::pair(step.time, step.turn); });
    return std::move(steps_);
  }

 private:
  using Key = std::pair<DeviceId, Control>;

  InputStep& write(InputVerb verb, const Sample& sample) {
    ControlRef control{sample.device};
    if (sample.control != Control::none) control = {sample.device, {sample.control}, 1};
    steps_.push_back({sample.time, turn_, {verb, control}});
    return steps_.back().step;
  }

  void add_button(const Sample& sample) {
    const Key key{sample.device, sample.control};
    if (sample.value != Fixed{}) {
      presses_[key] = steps_.size();
      write(InputVerb::press, sample);
      return;
    }
    const auto press = presses_.extract(key);
    // A tap lets go before the later lines of that instant.
    const bool keeps_order = press && (tolerance_ != Fixed{} || steps_.back().time < sample.time ||
                                       press.mapped() + 1 == steps_.size());
    if (!keeps_order) {
      write(InputVerb::release, sample);
      return;
    }
    PlacedStep& tap = steps_[press.mapped()];
    tap.step.verb = InputVerb::tap;
    tap.step.duration = sample.time - tap.time;
  }

  void add_axis(const Sample& sample) {
    if (!tolerance_) return;
    AxisPath*& path = path_of_axis_[{sample.device, sample.control}];
    if (path == nullptr) {
      const ControlRef group = axis_group(sample.device, sample.control);
      path = &paths_.try_emplace({sample.device, group.parts[0]}, group).first->second;
    }
    path->add(sample, turn_);
  }

  void add_unplug(const Sample& sample) {
    write(InputVerb::unplug, sample);
    if (sample.kind == SampleKind::gap) write(InputVerb::plug, sample);
    for (auto& [key, path] : paths_) {
      if (key.first == sample.device) path.unplug(sample.time);
    }
  }

  std::optional<Fixed> tolerance_;
  std::size_t turn_ = 0;
  std::vector<PlacedStep> steps_;
  std::map<Key, std::size_t> presses_;  ///< the steps of the buttons that are down
  std::map<Key, AxisPath> paths_;
  std::map<Key, AxisPath*> path_of_axis_;
};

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
  const Fixed highest = Fixed::from_int(has_units(sample.control) ? kSensorLimit : 1);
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

std::vector<TimedLine> take_inputs(const PlayStep& take, Micros at, const InputDetail& detail) {
  RecordFeed feed({take.path, {take.map}, at, take.from, take.to}, {.commands = detail.commands});
  if (detail.bindings != nullptr) feed.on_start(*detail.bindings);
  const auto on_grid = [&](Micros time) { return time - time % detail.grid; };

  StepWriter writer(detail.tolerance);
  std::vector<TimedLine> commands;
  for (const Cue* cue = nullptr; (cue = feed.peek()) != nullptr; feed.pop()) {
    Sample sample = cue->sample;
    sample.time = on_grid(sample.time);
    if (cue->command) {
      commands.push_back({{sample.time}, cue->command->command});
    } else {
      writer.add(sample);
    }
  }

  std::vector<TimedLine> lines;
  for (const PlacedStep& placed : writer.finish()) lines.push_back({{placed.time}, placed.step});
  const auto first_command = lines.insert(lines.end(), commands.begin(), commands.end());
  std::ranges::inplace_merge(lines, first_command, {},
                             [](const TimedLine& line) { return line.at.offset; });
  return lines;
}

}  // namespace retap::inline analyses
