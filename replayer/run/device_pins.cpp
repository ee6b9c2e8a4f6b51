#include "run/device_pins.hpp"

#include <algorithm>

#include "support/names.hpp"

namespace retap::inline run {
namespace {

bool fits(const Pin& pin, const Device& device) {
  return pin.device.kind == device.id.kind &&
         (pin.name.empty() || lower_case(pin.name) == lower_case(device.name)) &&
         (pin.id.empty() || lower_case(pin.id) == vendor_and_product(device));
}

}  // namespace

DeviceId DevicePins::look_up(const TakeHeader& header, DeviceId recorded) {
  const auto known = numbers_.find(recorded);
  if (known != numbers_.end()) return known->second;
  return numbers_.emplace(recorded, choose(header, recorded)).first->second;
}

DeviceId DevicePins::choose(const TakeHeader& header, DeviceId recorded) const {
  const auto device = std::ranges::find(header.devices, recorded, &Device::id);
  // A script's or a game's samples come from no hardware, and already have the number they mean.
  if (device == header.devices.end()) return recorded;
  for (const Pin& pin : pins_) {
    if (fits(pin, *device) && !given(pin.device)) return pin.device;
  }
  const auto is_free = [&](DeviceId number) {
    return !given(number) && std::ranges::none_of(pins_, [&](const Pin& pin) {
      return pin.device == number && std::ranges::any_of(header.devices, [&](const Device& other) {
               return fits(pin, other);
             });
    });
  };
  if (is_free(recorded)) return recorded;
  for (std::uint8_t number = 1; number <= kMaxDevicesOfAKind; ++number) {
    if (is_free({recorded.kind, number})) return {recorded.kind, number};
  }
  return recorded;
}

bool DevicePins::given(DeviceId number) const {
  return std::ranges::any_of(numbers_, [&](const auto& entry) { return entry.second == number; });
}

DeviceId DevicePins::recorded(DeviceId pinned) const {
  for (const auto& [from, to] : numbers_) {
    if (to == pinned) return from;
  }
  return pinned;
}

}  // namespace retap::inline run
