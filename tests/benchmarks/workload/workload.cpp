#include "workload/workload.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "support/fixed_math.hpp"
#include "support/numbers.hpp"

namespace retap::test {
namespace {

constexpr int kStickReach = 32'767;
constexpr int kTriggerReach = 255;
constexpr int kTremble = 512;

constexpr std::array<Control, PadChange::kButtons> kWorkloadButtons{Control::pad_a,
                                                                    Control::pad_b,
                                                                    Control::pad_x,
                                                                    Control::pad_y,
                                                                    Control::pad_leftshoulder,
                                                                    Control::pad_rightshoulder,
                                                                    Control::pad_back,
                                                                    Control::pad_start,
                                                                    Control::pad_leftstick,
                                                                    Control::pad_rightstick};

/// One smooth movement of an axis, and the rest after it. Times are in milliseconds.
struct Stroke {
  int from = 0;
  int to = 0;
  int begins = 0;
  int takes = 1;
  int next_begins = 0;

  /// The curve of least jerk, which is how a hand moves.
  [[nodiscard]] int at(int time) const {
    constexpr std::int64_t kOne = Fixed::kOne;
    const std::int64_t u = std::min(kOne, (time - begins) * kOne / takes);
    const std::int64_t eased = u * u / kOne * u / kOne * (10 * kOne - 15 * u + 6 * u * u / kOne);
    return from + static_cast<int>((to - from) * eased / kOne / kOne);
  }
};

class Hands {
 public:
  void report(int time, std::vector<PadChange>& changes) {
    plan(time);
    for (int control = 0; control < std::ssize(values_); ++control) {
      const int value = value_at(control, time);
      if (value == values_[control]) continue;
      values_[control] = value;
      changes.push_back({std::chrono::milliseconds{time + 1}, control, value});
    }
  }

 private:
  int between(int least, int most) {
    return least + static_cast<int>(random_.next() % (most - least + 1));
  }

  void plan(int time) {
    for (const int x : {0, 2}) {
      if (time < strokes_[x].next_begins) continue;
      const Fixed radius{between(0, 9) < 3 ? 0 : between(kStickReach * 3 / 10, kStickReach)};
      const Fixed angle{between(0, 359'999'999)};
      const int takes = between(100, 500);
      const int next = time + takes + between(0, 700);
      for (const int axis : {x, x + 1}) {
        const Fixed to = multiply(radius, axis == x ? cos_degrees(angle) : sin_degrees(angle));
        strokes_[axis] = {strokes_[axis].to, static_cast<int>(to.millionths), time, takes, next};
      }
    }
    for (Stroke& trigger : std::span(strokes_).subspan(PadChange::kFirstTrigger)) {
      if (time < trigger.next_begins) continue;
      const int takes = between(60, 180);
      const int rests = between(0, trigger.to == 0 ? 800 : 3000);
      trigger = {trigger.to, kTriggerReach - trigger.to, time, takes, time + takes + rests};
    }
    if (between(0, 9'999) < 26) {
      int& release = releases_[between(0, PadChange::kButtons - 1)];
      if (release < time) release = time + between(50, 250);
    }
  }

  int value_at(int control, int time) {
    if (control >= PadChange::kFirstButton) {
      return time < releases_[control - PadChange::kFirstButton] ? 1 : 0;
    }
    const int place = strokes_[control].at(time);
    if (control >= PadChange::kFirstTrigger) return place;
    return std::clamp(place + between(-kTremble, kTremble), -kStickReach, kStickReach);
  }

  SplitMix64 random_{42};
  std::array<Stroke, PadChange::kFirstButton> strokes_{};
  std::array<int, PadChange::kButtons> releases_{};
  std::array<int, PadChange::kFirstButton + PadChange::kButtons> values_{};
};

ControlRef workload_button(int index) { return {{}, {kWorkloadButtons.at(index)}, 1}; }

}  // namespace

std::vector<PadChange> make_workload(std::chrono::milliseconds length) {
  Hands hands;
  std::vector<PadChange> changes;
  for (int time = 0; time < length.count(); ++time) hands.report(time, changes);
  return changes;
}

Sample to_sample(const PadChange& change) {
  Sample sample{.time = change.time, .value = Fixed::from_int(change.value), .raw = change.value};
  if (change.control >= PadChange::kFirstButton) {
    sample.control = kWorkloadButtons.at(change.control - PadChange::kFirstButton);
  } else {
    sample.control = nth(Control::pad_leftx, change.control);
    sample.value.millionths /=
        change.control < PadChange::kFirstTrigger ? kStickReach : kTriggerReach;
  }
  return sample;
}

Bindings workload_bindings() {
  Bindings bindings{.contexts = {{"default"}}};
  const auto bind = [&](const Action& action, const Source& source,
                        const std::vector<Filter>& filters = {}) {
    bindings.actions.push_back(action);
    bindings.bindings.push_back({.actions = {action.name}, .source = source, .filters = filters});
  };
  const std::vector<Filter> smooth{Deadzone{}, Lowpass{}};
  bind({"move", ActionType::axis2}, Direct{*parse_control("pad.lstick")}, smooth);
  bind({"aim", ActionType::axis2}, Direct{*parse_control("pad.rstick")}, smooth);
  for (int index = 0; index < PadChange::kButtons; ++index) {
    bind({"button" + std::to_string(index)}, Direct{workload_button(index)});
  }
  bind({"chord"}, Chord{{workload_button(2), workload_button(3)}});
  bind({"sequence"},
       Sequence{{{{workload_button(0)}}, {{workload_button(1)}}}, std::chrono::seconds{1}});
  return bindings;
}

}  // namespace retap::test
