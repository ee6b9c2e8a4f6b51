#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "model/take_header.hpp"
#include "retap/error.hpp"

namespace retap {

inline bool lists_device(const TakeHeader& header, DeviceId id) {
  return std::ranges::count(header.devices, id, &Device::id) > 0;
}

/// The index of the device that has this one's id.
inline std::uint16_t find_or_add_device(TakeHeader& header, const Device& device) {
  const auto index =
      std::ranges::find(header.devices, device.id, &Device::id) - header.devices.begin();
  if (index == std::ssize(header.devices)) header.devices.push_back(device);
  return static_cast<std::uint16_t>(index);
}

/// Throws `Error`, at `place`, if there is none.
inline DeviceId lowest_free_id(const TakeHeader& header, DeviceKind kind, const Place& place = {}) {
  for (DeviceId id{kind, 1}; id.number <= kMaxDevicesOfAKind; ++id.number) {
    if (!lists_device(header, id)) return id;
  }
  throw Error(place, "more than " + std::to_string(kMaxDevicesOfAKind) + " devices of the kind \"" +
                         device_name({kind}) + "\", which is the limit");
}

}  // namespace retap
