#include "model/scale.hpp"

#include <limits>

namespace retap::inline take {
namespace {

std::int32_t clamp_to_int32(std::int64_t number) {
  using Limits = std::numeric_limits<std::int32_t>;
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(number, Limits::min(), Limits::max()));
}

}  // namespace

bool is_sensor(Control control) {
  return control >= Control::pad_accelx && control <= Control::pad_gyroz;
}

bool has_units(Control control) {
  return is_sensor(control) || control == Control::pointer_window ||
         control == Control::pointer_focus;
}

bool is_trigger(Control control) {
  return control == Control::pad_lefttrigger || control == Control::pad_righttrigger;
}

AxisScale::AxisScale(const Channel& channel)
    : centre_(channel.centre),
      least_(std::min<std::int64_t>(channel.min - centre_, 0)),
      most_(std::max<std::int64_t>(channel.max - centre_, 0)) {
  std::array units{most_, -least_};
  if (channel.per_unit > 0 || channel.type == ChannelType::relative) {
    units.fill(std::max(channel.per_unit, 1));
    most_ = std::numeric_limits<std::int64_t>::max();
    least_ = -most_;
  }
  const auto side = [&](std::int64_t unit, int sign) {
    const auto divisor = static_cast<double>(std::max<std::int64_t>(unit, 1));
    return Side{sign * (unit / 2), channel.inverted ? -divisor : divisor};
  };
  sides_ = {side(units[0], 1), side(units[1], -1)};
}

std::int32_t denormalise(const Channel& channel, Fixed value) {
  const std::int64_t millionths = channel.inverted ? -value.millionths : value.millionths;
  std::int64_t unit = millionths < 0 ? std::int64_t{channel.centre} - channel.min
                                     : std::int64_t{channel.max} - channel.centre;
  if (channel.type == ChannelType::relative) unit = 1;
  if (channel.per_unit > 0) unit = channel.per_unit;
  // In two parts, so that neither product overflows.
  const std::int64_t whole = clamp_to_int32(millionths / Fixed::kOne) * unit;
  const std::int64_t fraction = divide_rounded(millionths % Fixed::kOne * unit, Fixed::kOne);
  return clamp_to_int32(channel.centre + std::clamp(whole, -kNever.count(), kNever.count()) +
                        fraction);
}

int side_of(const Channel& channel, std::int32_t raw) {
  if (channel.type == ChannelType::button) return raw != 0 ? 1 : 0;
  const std::int64_t value = normalise(channel, raw).millionths;
  if (2 * std::max(value, -value) < Fixed::kOne) return 0;
  return raw < channel.centre ? -1 : 1;
}

std::int32_t nominal_raw(Control control, Fixed value) {
  const bool ranged = control_type(control) == ControlType::absolute && !has_units(control);
  return clamp_to_int32(divide_rounded(value.millionths * (ranged ? 32767 : 1), Fixed::kOne));
}

DeviceId device_of(const TakeHeader& header, const Channel& channel) {
  const DeviceId own = header.devices[channel.device].id;
  const Control control = channel.control == Control::none ? channel.negative : channel.control;
  if (control == Control::none || device_kind(control) == own.kind) return own;
  return {device_kind(control), own.number};
}

}  // namespace retap::inline take
