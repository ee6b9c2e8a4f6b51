#include "gestures/directions.hpp"

#include <algorithm>
#include <bit>

namespace retap {
namespace {

std::optional<Sector> sector_towards(Heading heading) {
  for (int eighths = 0; eighths < 8; ++eighths) {
    if (heading_of(static_cast<Sector>(eighths)) == heading) return static_cast<Sector>(eighths);
  }
  return std::nullopt;
}

int way_of(DeviceSet negative, DeviceSet positive, Opposite opposite, int last) {
  if (negative != 0 && positive != 0) return resolve_opposite(opposite, last);
  return (positive != 0 ? 1 : 0) - (negative != 0 ? 1 : 0);
}

}  // namespace

void Dpads::on_press(const ControlRef& control, const Layout& layout) {
  for (std::size_t id = 0; id < states_.size(); ++id) {
    const ControlRef& dpad = layout.dpads[id].control;
    if (!has_device(layout.devices_for(dpad.device), control.device)) continue;
    const auto [up, down, left, right] = dpad.parts;
    const Control side = control.parts[0];
    if (side == up || side == down) states_[id].last.y = side == up ? 1 : -1;
    if (side == left || side == right) states_[id].last.x = side == right ? 1 : -1;
  }
}

Direction Dpads::read(std::size_t dpad, const PlayerDevices& devices, const Layout& layout) const {
  const Dpad& own = layout.dpads[dpad];
  const DeviceKind kind = own.control.device.kind;
  const auto holders = [&](std::size_t part) {
    return static_cast<DeviceSet>(devices.all[own.control.parts[part]].held & devices.of(kind) &
                                  layout.devices_for(own.control.device));
  };
  const Heading last = states_[dpad].last;
  const std::optional<Sector> sector =
      sector_towards({way_of(holders(2), holders(3), own.opposite_x, last.x),
                      way_of(holders(1), holders(0), own.opposite_y, last.y)});
  if (!sector) return {};
  unsigned used = 0;
  for (std::size_t part = 0; part < 4; ++part)
    used |= needs_side(*sector, part) ? holders(part) : 0;
  return {sector, {kind, static_cast<std::uint8_t>(std::countr_zero(used) + 1)}};
}

int NotchCounter::add(Fixed movement) {
  // Three thirds are 0.999999, and 120 steps of a smooth wheel fall short by a little more.
  constexpr std::int64_t kRoundingError = 1000;
  if (movement == Fixed{}) return 0;
  const int sign = movement > Fixed{} ? 1 : -1;
  const std::int64_t turned = std::max<std::int64_t>(part_ * sign, 0) + movement.millionths * sign;
  const std::int64_t notches = (turned + kRoundingError) / Fixed::kOne;
  part_ = std::max<std::int64_t>(turned - notches * Fixed::kOne, 0) * sign;
  return static_cast<int>(std::min<std::int64_t>(notches, kMostAtOnce)) * sign;
}

}  // namespace retap
