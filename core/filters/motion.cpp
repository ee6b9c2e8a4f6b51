#include "filters/motion.hpp"

#include "filters/axes.hpp"

namespace retap {
namespace {

// Outside these, in g, the controller is falling or being swung and gravity cannot be told.
constexpr Fixed kLeastGravity{500'000};
constexpr Fixed kMostGravity{1'500'000};

constexpr Fixed kHalf{Fixed::kOne / 2};

/// An accelerometer at rest reads 1 g upwards, so a level controller reads (0, 1, 0).
Axes roll_and_pitch(const Axes& up) {
  return {atan2_degrees(-up[0], length(up[1], up[2])), atan2_degrees(-up[2], up[1])};
}

}  // namespace

Axes TiltState::tick(const Axes& gravity, Micros length) {
  const Fixed strength = retap::length(gravity);
  calibrating_ = false;
  if (strength < kLeastGravity || strength > kMostGravity) {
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
