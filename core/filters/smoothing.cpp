#include "filters/smoothing.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "filters/axes.hpp"

namespace retap {
namespace {

/// The part `length / (rc + length)` of `gap`, rounded, but never 0: the filter arrives exactly.
std::int64_t lowpass_step(std::int64_t gap, Micros length, Micros rc) {
  const std::int64_t halves = mul_div(std::abs(gap), 2 * length.count(), (rc + length).count());
  const std::int64_t step = std::max<std::int64_t>((halves + 1) / 2, 1);
  return gap < 0 ? -step : step;
}

bool point_apart(const Axes& a, const Axes& b) {
  return multiply(a[0], b[0]) + multiply(a[1], b[1]) + multiply(a[2], b[2]) < Fixed{};
}

}  // namespace

Axes InputHistory::push(const Axes& input) {
  repeats_ = input == inputs_[newest_] ? repeats_ + 1 : 1;
  if (++newest_ == inputs_.size()) newest_ = 0;
  return std::exchange(inputs_[newest_], input);
}

void InputHistory::fill(const Axes& input) {
  std::ranges::fill(inputs_, input);
  repeats_ = size();
}

// The factor is a little too large: enough to round halves away from 0, and too little to move any
// other step past a rounding point.
GridStep::GridStep(Micros rc)
    : bits_(static_cast<int>(std::bit_width(
          static_cast<std::uint64_t>(4 * kSmallLevel * (rc + kFilterTick).count())))),
      half_(std::int64_t{1} << (bits_ - 1)),
      factor_(mul_div(kFilterTick.count(), 2 * half_, (rc + kFilterTick).count()) + 1) {}

Axes LowpassState::tick(const Axes& input, Micros length) {
  arrived_ = true;
  for (std::size_t i = 0; i < input.size(); ++i) {
    const std::int64_t gap = (input[i] - output_[i]).millionths;
    if (gap == 0) continue;
    if (length == kFilterTick && std::abs(gap) <= 2 * kSmallLevel) {
      output_[i].millionths += grid_step_(gap);
    } else if (length > Micros{}) {
      output_[i].millionths += lowpass_step(gap, length, rc_);
    }
    arrived_ = arrived_ && output_[i] == input[i];
  }
  return output_;
}

AverageState::AverageState(const Average& settings)
    : history_(settings.frames ? *settings.frames : ticks_in(settings.window)) {}

Axes AverageState::tick(const Axes& input, Micros /*length*/) {
  const Axes oldest = history_.push(input);
  for (std::size_t i = 0; i < input.size(); ++i) {
    const std::int64_t change = (input[i] - oldest[i]).millionths + remainder_[i];
    mean_[i].millionths += change / history_.size();
    remainder_[i] = change % history_.size();
  }
  return mean_;
}

Axes AverageState::jump_to(const Axes& input) {
  history_.fill(input);
  remainder_ = {};
  return mean_ = input;
}

SettleState::SettleState(const Settle& settings)
    : settings_(settings), history_(ticks_in(settings.window)) {}

// Speed is taken over a window, because between two reports of a slow device any stick is still.
//
//   input   ___/""""""""      ___/\/\/\/\/\/"""
//   output  ______/"""""      ________/\/\/\"""
//              |--| window       |----| timeout
Axes SettleState::tick(const Axes& input, Micros length) {
  const Axes earlier = history_.push(input);
  const bool calm = distance_between(input, earlier) <= settings_.tolerance;
  calm_for_ = calm ? calm_for_ + length : Micros{};
  if (held_for_ >= settings_.timeout) {
    output_ = input;
    if (calm_for_ >= settings_.window) held_for_ = {};
  } else if (calm) {
    output_ = earlier;
    held_for_ = {};
  } else {
    held_for_ += length;
  }
  settled_ = held_for_ == Micros{} && output_ == input && history_.all_alike();
  return output_;
}

Axes SettleState::jump_to(const Axes& input) {
  history_.fill(input);
  held_for_ = calm_for_ = {};
  settled_ = true;
  return output_ = input;
}

//   input   """\    _      A swing as far as `swing`, or one that outlasts the window, is meant,
//           ----\--/---    and passes.
//                \/
//   output  """\_______
Axes SnapbackState::tick(const Axes& input, Micros length) {
  const Fixed size = retap::length(input);
  const bool swinging =
      guard_left_ > Micros{} && size < settings_.swing && point_apart(input, last_push_);
  pushed_ = !swinging && size >= settings_.from;
  if (pushed_) {
    last_push_ = input;
    // The stick was out until the next tick, at which the window opens.
    guard_left_ = settings_.window + kFilterTick;
  } else {
    guard_left_ = std::max(guard_left_ - length, Micros{});
  }
  return swinging && guard_left_ > Micros{} ? Axes{} : input;
}

Axes SnapbackState::jump_to(const Axes& input) {
  guard_left_ = {};
  return tick(input, {});
}

}  // namespace retap
