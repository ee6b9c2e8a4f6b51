#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>

#include "model/take_header.hpp"
#include "retap/fixed.hpp"

namespace retap::inline take {

/// Sensors that have no declared range reach this many g, or degrees a second, either way.
inline constexpr std::int64_t kSensorLimit = 2000;

bool is_sensor(Control control);
/// Whether an absolute axis reads in units of its own, and not from -1 to 1.
bool has_units(Control control);
bool is_trigger(Control control);

/// Rounds halves away from zero.
constexpr std::int64_t divide_rounded(std::int64_t number, std::int64_t divisor) {
  assert(divisor > 0);
  return (number + (number < 0 ? -divisor : divisor) / 2) / divisor;
}

/// What the raw values of a channel that is an axis read as.
class AxisScale {
 public:
  explicit AxisScale(const Channel& channel);

  /// Below 2^53 a division of doubles truncates to the exact quotient, and takes a fraction of the
  /// time of one of 64-bit integers.
  Fixed operator()(std::int32_t raw) const {
    const std::int64_t offset = std::clamp(std::int64_t{raw} - centre_, least_, most_);
    // By index, since the sign of a trembling stick defeats branch prediction.
    const Side& side = sides_[offset < 0 ? 1 : 0];
    const auto rounded = static_cast<double>(offset * Fixed::kOne + side.half_unit);
    return {static_cast<std::int64_t>(rounded / side.unit)};
  }

 private:
  struct Side {
    std::int64_t half_unit;  ///< with the side's sign
    double unit;             ///< the offset that reads as 1; negative if the axis is inverted
  };

  std::int64_t centre_;
  std::int64_t least_;
  std::int64_t most_;
  std::array<Side, 2> sides_{};  ///< above the centre, and below
};

inline Fixed normalise(const Channel& channel, std::int32_t raw) { return AxisScale(channel)(raw); }

/// The raw value that reads nearest to `value`.
std::int32_t denormalise(const Channel& channel, Fixed value);

/// For an axis that reads as buttons: -1 or 1 from half way to that end, else 0.
int side_of(const Channel& channel, std::int32_t raw);

/// `Sample::raw` where there is no device: sticks and triggers are on SDL's scale of 32767.
std::int32_t nominal_raw(Control control, Fixed value);

/// The device whose control a channel is: a keyboard's mouse buttons are the mouse's.
DeviceId device_of(const TakeHeader& header, const Channel& channel);

}  // namespace retap::inline take
