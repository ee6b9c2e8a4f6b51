#pragma once

#include <algorithm>
#include <cstdint>

#include "model/take_header.hpp"
#include "retap/fixed.hpp"

namespace retap {

/// Sensors that have no declared range reach this many g, or degrees a second, either way.
inline constexpr std::int64_t kSensorLimit = 2000;

bool is_sensor(Control control);
bool is_trigger(Control control);

/// Rounds halves away from zero. `divisor` is positive.
constexpr std::int64_t divide_rounded(std::int64_t number, std::int64_t divisor) {
  return (number + (number < 0 ? -divisor : divisor) / 2) / divisor;
}

/// `count / unit` in millionths, for numbers of up to 32 bits. Below 2^53 a division of doubles
/// truncates to the exact quotient, and takes a fraction of the time of one of 64-bit integers.
inline Fixed fixed_ratio(std::int64_t count, std::int64_t unit) {
  const std::int64_t half = unit / 2;
  const auto rounded = static_cast<double>(count * Fixed::kOne + (count < 0 ? -half : half));
  return {static_cast<std::int64_t>(rounded / static_cast<double>(unit))};
}

/// What a raw value reads as, on a channel that is an axis.
inline Fixed normalise(const Channel& channel, std::int32_t raw) {
  const std::int64_t offset = std::int64_t{raw} - channel.centre;
  const std::int64_t reach = offset < 0 ? std::int64_t{channel.centre} - channel.min
                                        : std::int64_t{channel.max} - channel.centre;
  Fixed value;
  if (channel.per_unit > 0) {
    value = fixed_ratio(offset, channel.per_unit);
  } else if (channel.type == ChannelType::relative) {
    value = Fixed::from_int(offset);
  } else if (reach > 0) {
    value = fixed_ratio(std::clamp(offset, -reach, reach), reach);
  }
  return channel.inverted ? -value : value;
}

/// The raw value that reads nearest to `value`.
std::int32_t denormalise(const Channel& channel, Fixed value);

/// For an axis that reads as buttons: -1 or 1 from half way to that end, else 0.
int side_of(const Channel& channel, std::int32_t raw);

/// `Sample::raw` where there is no device: sticks and triggers are on SDL's scale of 32767.
std::int32_t nominal_raw(Control control, Fixed value);

/// The device whose control a channel is: a keyboard's mouse buttons are the mouse's.
DeviceId device_of(const TakeHeader& header, const Channel& channel);

}  // namespace retap
