#include "filters/filters.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace retap {
namespace {

constexpr Fixed kFullDeflection{Fixed::kOne};

template <typename Change>
Axes each_axis(const Axes& input, Change change) {
  return {change(input[0]), change(input[1]), change(input[2])};
}

/// Keeps the direction, and gives the stick (or each axis) the size that `resize` returns.
template <typename Resize>
Axes resized(Shape shape, const Axes& input, Resize resize) {
  if (shape == Shape::axial) {
    return each_axis(input, [&](Fixed part) {
      if (part == Fixed{}) return part;
      return part < Fixed{} ? -resize(-part) : resize(part);
    });
  }
  const Fixed size = length(input);
  if (size == Fixed{}) return input;
  const Fixed new_size = resize(size);
  return each_axis(
      input, [&](Fixed part) { return part == Fixed{} ? part : mul_div(part, new_size, size); });
}

/// Straight lines from the origin (unless the points start below it) through each point, then flat.
Fixed along_points(const std::vector<CurvePoint>& points, Fixed input) {
  const auto next = std::ranges::upper_bound(points, input, {}, &CurvePoint::in);
  if (next == points.end()) return points.back().out;
  if (next == points.begin() && next->in < Fixed{}) return next->out;
  const CurvePoint before = next == points.begin() ? CurvePoint{} : *(next - 1);
  return before.out + mul_div(next->out - before.out, input - before.in, next->in - before.in);
}

/// The part `length / (rc + length)` of `gap`, rounded, but never 0: the filter arrives exactly.
std::int64_t lowpass_step(std::int64_t gap, Micros length, Micros rc) {
  const std::int64_t halves = mul_div(std::abs(gap), 2 * length.count(), (rc + length).count());
  const std::int64_t step = std::max<std::int64_t>((halves + 1) / 2, 1);
  return gap < 0 ? -step : step;
}

bool are_opposed(const Axes& a, const Axes& b) {
  return multiply(a[0], b[0]) + multiply(a[1], b[1]) + multiply(a[2], b[2]) < Fixed{};
}

// Outside these, in g, the controller is falling or being swung and gravity cannot be told.
constexpr Fixed kMinGravity{500'000};
constexpr Fixed kMaxGravity{1'500'000};

constexpr Fixed kHalf{Fixed::kOne / 2};

/// An accelerometer at rest reads 1 g upwards, so a level controller reads (0, 1, 0).
Axes roll_and_pitch(const Axes& up) {
  return {atan2_degrees(-up[0], length(up[1], up[2])), atan2_degrees(-up[2], up[1])};
}

}  // namespace

// ---- Filters without state ----

Axes shaped(const Deadzone& zone, const Axes& input) {
  return resized(zone.shape, input, [&](Fixed size) {
    if (size < zone.inner) return Fixed{};
    if (zone.outer && size >= *zone.outer) {
      return zone.rescale ? kFullDeflection : std::max(kFullDeflection, *zone.outer);
    }
    if (!zone.rescale) return size;
    return zone.outer ? divide(size - zone.inner, *zone.outer - zone.inner) : size - zone.inner;
  });
}

Axes shaped(const Clamp& clamp, const Axes& input) {
  if (clamp.shape == Shape::radial) {
    return resized(Shape::radial, input, [&](Fixed size) { return std::min(size, clamp.max); });
  }
  return each_axis(input, [&](Fixed part) {
    return std::clamp(part, clamp.min.value_or(-clamp.max), clamp.max);
  });
}

Axes shaped(const Quantize& quantize, const Axes& input) {
  const std::int64_t step = quantize.step.millionths;
  const std::int64_t bias = quantize.rounding == Rounding::nearest ? step / 2 : 0;
  return resized(Shape::axial, input, [&](Fixed size) {
    return Fixed{saturate((size.millionths + bias) / step * step)};
  });
}

Axes shaped(const Scale& scale, const Axes& input) {
  return {mul_div(input[0], scale.by[0], scale.per), mul_div(input[1], scale.by[1], scale.per),
          mul_div(input[2], scale.by[2], scale.per)};
}

Axes shaped(const Invert& invert, const Axes& input) {
  Axes output = input;
  for (std::size_t i = 0; i < output.size(); ++i) {
    if (invert.axes[i]) output[i] = -output[i];
  }
  return output;
}

Axes shaped(const Curve& curve, const Axes& input) {
  if (curve.points.empty()) {
    return resized(curve.shape, input, [&](Fixed size) { return power(size, curve.exponent); });
  }
  const auto along = [&](Fixed level) { return along_points(curve.points, level); };
  const bool covers_both_signs = curve.points.front().in < Fixed{};
  return covers_both_signs ? each_axis(input, along) : resized(curve.shape, input, along);
}

// ---- Filters with state ----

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
  const bool still = distance_between(input, earlier) <= settings_.tolerance;
  still_for_ = still ? still_for_ + length : Micros{};
  if (held_for_ >= settings_.timeout) {
    output_ = input;
    if (still_for_ >= settings_.window) held_for_ = {};
  } else if (still) {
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
  held_for_ = still_for_ = {};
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
      guard_left_ > Micros{} && size < settings_.swing && are_opposed(input, last_push_);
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

// ---- Motion controls ----

Axes TiltState::tick(const Axes& gravity, Micros length) {
  const Fixed strength = retap::length(gravity);
  calibrating_ = false;
  if (strength < kMinGravity || strength > kMaxGravity) {
    still_at_ = {};
    still_for_ = {};
    return output_;
  }
  const Axes angles = roll_and_pitch(gravity);
  if (settings_.calibrate && !neutral_) calibrate(gravity, angles, length);
  const Axes neutral = neutral_.value_or(Axes{});
  return output_ = {angles[0] - neutral[0], wrap_degrees(angles[1] - neutral[1])};
}

void TiltState::calibrate(const Axes& gravity, const Axes& angles, Micros length) {
  if (distance_between(gravity, still_at_) > settings_.tolerance) {
    still_at_ = gravity;
    still_for_ = {};
  } else {
    still_for_ += length;
  }
  calibrating_ = still_for_ < settings_.still;
  if (!calibrating_) neutral_ = angles;
}

Axes TiltState::jump_to(const Axes& gravity) {
  *this = TiltState(settings_);
  return tick(gravity, {});
}

// The camera sees the lights move and turn the opposite way to the remote.
std::optional<Axes> locate_pointer(const IrPointer& settings, const std::array<Fixed, 4>& dots) {
  // In these units a step up is as long as a step across.
  const Fixed first_y = divide(dots[1], settings.aspect);
  const Fixed second_y = divide(dots[3], settings.aspect);

  // The camera reports the dots in either order.
  const Fixed across = magnitude(dots[2] - dots[0]);
  const Fixed up = dots[2] < dots[0] ? first_y - second_y : second_y - first_y;
  const Fixed apart = length(across, up);
  if (apart == Fixed{}) return std::nullopt;
  if (settings.output == PointerOutput::roll) return Axes{atan2_degrees(up, across)};

  const Fixed half_view = multiply(settings.fov, kHalf);
  const Fixed distance =
      mul_div(divide(settings.bar, apart), cos_degrees(half_view), sin_degrees(half_view));
  if (settings.output == PointerOutput::distance) return Axes{distance};

  const Fixed middle_x = multiply(dots[0] + dots[2], kHalf);
  const Fixed middle_y = multiply(first_y + second_y, kHalf);
  const Fixed level_x = mul_div(middle_x, across, apart) + mul_div(middle_y, up, apart);
  const Fixed level_y = mul_div(middle_y, across, apart) - mul_div(middle_x, up, apart);
  return Axes{-level_x, -multiply(level_y, settings.aspect),
              settings.output == PointerOutput::position ? Fixed{} : distance};
}

}  // namespace retap
