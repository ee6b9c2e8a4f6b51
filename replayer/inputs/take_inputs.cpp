#include "inputs/take_inputs.hpp"

#include <algorithm>
#include <map>

#include "inputs/axis_path.hpp"
#include "playback/record_feed.hpp"

namespace retap {
namespace {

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

}  // namespace retap
