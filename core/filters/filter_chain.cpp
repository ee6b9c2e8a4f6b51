#include "filters/filter_chain.hpp"

#include <algorithm>
#include <cassert>

#include "filters/filters.hpp"

namespace retap {
namespace {

FilterClock frame_or_grid(bool per_frame) {
  return per_frame ? FilterClock::frame : FilterClock::grid;
}

struct StageMaker {
  Signal input;

  FilterStage operator()(Deadzone zone) const {
    const Fixed one = Fixed::from_int(1);
    if (!zone.outer && zone.rescale && !input.physical && zone.inner < one) zone.outer = one;
    return {zone};
  }
  FilterStage operator()(const Lowpass& lowpass) const {
    return {LowpassState(lowpass), frame_or_grid(lowpass.per_frame)};
  }
  FilterStage operator()(const Average& average) const {
    return {AverageState(average), frame_or_grid(average.frames.has_value())};
  }
  FilterStage operator()(const Settle& settle) const {
    return {SettleState(settle), FilterClock::grid};
  }
  FilterStage operator()(const Snapback& snapback) const {
    return {SnapbackState(snapback), FilterClock::grid};
  }
  FilterStage operator()(const Tilt& tilt) const { return {TiltState(tilt), FilterClock::grid}; }
  /// Changes nothing: the chain handles the camera's four parts before the stages.
  FilterStage operator()(const IrPointer& /*pointer*/) const { return {Scale{}}; }
  template <typename Shaping>
  FilterStage operator()(const Shaping& filter) const {
    return {filter};
  }
};

/// A filter such as a clamp with a `min` moves even the axes that the control lacks.
Axes only_parts(const Axes& value, int parts) {
  return {value[0], parts > 1 ? value[1] : Fixed{}, parts > 2 ? value[2] : Fixed{}};
}

/// The stage's output: from `update(filter)` if the filter has state, else its input as shaped.
template <typename Update>
Axes run_stage(FilterStage& stage, Update update) {
  return std::visit(
      [&](auto& filter) {
        if constexpr (requires { filter.settled(); }) {
          const Axes output = update(filter);
          stage.awake = !filter.settled();
          return output;
        } else {
          return only_parts(shaped(filter, stage.input), stage.parts);
        }
      },
      stage.state);
}

}  // namespace

Signal signal_of(const ControlRef& control, bool raw) {
  const Control first = control.parts[0];
  const bool relative = control_type(first) == ControlType::relative;
  const bool physical = first >= Control::pad_accelx && first <= Control::pad_gyroz;
  return {control.count, relative, physical, !relative && !physical && !raw};
}

Signal signal_after(const Filter& filter, Signal signal) {
  if (std::holds_alternative<Tilt>(filter)) return {.parts = 2, .physical = true, .bounded = false};
  if (const auto* pointer = std::get_if<IrPointer>(&filter)) {
    if (pointer->output == PointerOutput::position) return {.parts = 2};
    const int parts = pointer->output == PointerOutput::position_and_distance ? 3 : 1;
    return {.parts = parts, .physical = true, .bounded = false};
  }
  if (std::holds_alternative<Scale>(filter) || std::holds_alternative<Curve>(filter)) {
    signal.bounded = false;
  }
  return signal;
}

const ControlRef* sole_control(const Source& source) {
  return std::visit(
      [](const auto& kind) -> const ControlRef* {
        if constexpr (requires { kind.control; }) return &kind.control;
        return nullptr;
      },
      source);
}

Axes FilterStage::step(Micros length) {
  return run_stage(*this, [&](auto& filter) { return filter.tick(input, length); });
}

Axes FilterStage::jump() {
  return run_stage(*this, [&](auto& filter) { return filter.jump_to(input); });
}

Axes FilterStage::without_delay(const Axes& value) const {
  return std::visit(
      [&](const auto& filter) {
        if constexpr (requires { filter.settled(); }) {
          return value;
        } else {
          return only_parts(shaped(filter, value), parts);
        }
      },
      state);
}

FilterChain::FilterChain(const Binding& binding, ControlType type, int parts)
    : speed_(binding.speed), relative_(type == ControlType::relative) {
  const ControlRef* control = sole_control(binding.source);
  Signal signal = control != nullptr ? signal_of(*control, binding.raw) : Signal{};
  signal.parts = parts;
  const bool is_stick = parts == 2 && signal.bounded && !gives_movement();
  for (const Filter& filter : binding.filters) {
    if (const auto* pointer = std::get_if<IrPointer>(&filter)) pointer_ = *pointer;
    stages_.push_back(std::visit(StageMaker{signal}, filter));
    signal = signal_after(filter, signal);
    stages_.back().parts = signal.parts;
  }
  batchable_ = is_stick && has_batchable_stages();
  has_frame_stage_ = std::ranges::count(stages_, FilterClock::frame, &FilterStage::clock) != 0;
}

void FilterChain::apply(Micros time, const Reading& reading) {
  if (next_tick_ < time) run_to(time - Micros{1});
  if (pointer_) {
    input_ = locate_pointer(*pointer_, reading).value_or(input_);
  } else {
    for (std::size_t i = 0; i < input_.size(); ++i) {
      input_[i].millionths =
          saturate(reading[i].millionths + (relative_ ? input_[i].millionths : 0));
    }
  }
  propagate(stages_.begin(), input_);
}

/// Runs filters from `stage` on, as far as the first that waits for a tick.
void FilterChain::propagate(StageIterator stage, Axes value) {
  for (; stage != stages_.end(); ++stage) {
    stage->input = value;
    if (stage->clock != FilterClock::immediate) {
      stage->awake = true;
      grid_awake_ = grid_awake_ || stage->clock == FilterClock::grid;
      return;
    }
    value = stage->step({});
  }
  output_ = value;
}

void FilterChain::tick(FilterClock clock, Micros length) {
  bool stays_awake = false;
  for (auto stage = stages_.begin(); stage != stages_.end(); ++stage) {
    if (stage->awake && stage->clock == clock) propagate(stage + 1, stage->step(length));
    stays_awake = stays_awake || (stage->awake && stage->clock == FilterClock::grid);
  }
  grid_awake_ = stays_awake;
}

void FilterChain::run_ticks(Micros time) {
  for (; grid_awake_ && next_tick_ <= time; next_tick_ += kFilterTick) {
    tick(FilterClock::grid, kFilterTick);
    if (speed_) integrate_speed(1);
  }
  if (next_tick_ > time) return;
  const std::int64_t idle_ticks = (time - next_tick_) / kFilterTick + 1;
  if (speed_) integrate_speed(idle_ticks);
  next_tick_ += idle_ticks * kFilterTick;
}

void FilterChain::integrate_speed(std::int64_t ticks) {
  assert(speed_.has_value() && ticks > 0);
  constexpr std::int64_t kTicksASecond = std::chrono::seconds{1} / kFilterTick;
  for (std::size_t i = 0; i < output_.size(); ++i) {
    const auto [whole, part] =
        wide_mul_div(multiply(output_[i], *speed_).millionths, ticks, kTicksASecond);
    // The remainder stays positive, so that the total is the same however the ticks are grouped.
    const std::int64_t remainder = distance_remainder_[i] + part + kTicksASecond;
    distance_[i].millionths =
        saturate(distance_[i].millionths + whole + remainder / kTicksASecond - 1);
    distance_remainder_[i] = remainder % kTicksASecond;
  }
}

bool FilterChain::settled() const {
  if (grid_awake_ || (speed_ && output_ != Axes{})) return false;
  return std::ranges::none_of(stages_, &FilterStage::awake);
}

void FilterChain::reset() {
  for (FilterStage& stage : stages_) {
    stage.input = {};
    stage.jump();
    stage.awake = false;
  }
  grid_awake_ = false;
  input_ = output_ = distance_ = taken_ = {};
  distance_remainder_ = {};
}

Axes FilterChain::destination() const {
  Axes value = input_;
  for (const FilterStage& stage : stages_) {
    // Tilt gives another quantity than it takes, and only a tick can tell how much of it.
    if (std::holds_alternative<TiltState>(stage.state)) return output_;
    value = stage.without_delay(value);
  }
  return value;
}

void FilterChain::jump() {
  Axes value = input_;
  grid_awake_ = false;
  for (FilterStage& stage : stages_) {
    stage.input = value;
    value = stage.jump();
    grid_awake_ = grid_awake_ || stage.awake;
  }
  output_ = value;
}

void FilterChain::restart(Micros time) {
  jump();
  next_tick_ = time + kFilterTick;
  distance_remainder_ = {};
  if (!relative_) return;

  // The total starts again too, or its rounding would carry the past across.
  const Axes untaken = take_movement();
  reset();
  taken_ = {-untaken[0], -untaken[1], -untaken[2]};
}

Axes FilterChain::take_movement() {
  const Axes& total = moved();
  const Axes movement{total[0] - taken_[0], total[1] - taken_[1], total[2] - taken_[2]};
  taken_ = total;
  return movement;
}

}  // namespace retap
