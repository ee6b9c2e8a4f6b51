#pragma once

#include <map>
#include <span>
#include <vector>

#include "model/take_header.hpp"
#include "retap/bindings.hpp"
#include "retap/sample.hpp"

namespace retap::inline run {

/// Renumbers a take's devices as the bindings pin them, so that a wheel and its pedals never swap.
class DevicePins {
 public:
  DevicePins() = default;
  explicit DevicePins(std::vector<Pin> pins) : pins_(std::move(pins)) {}

  DeviceId pinned(const TakeHeader& header, DeviceId recorded) {
    return pins_.empty() ? recorded : look_up(header, recorded);
  }

  void pin_all(const TakeHeader& header, std::span<Sample> samples) {
    if (pins_.empty()) return;
    for (Sample& sample : samples) sample.device = look_up(header, sample.device);
  }

  /// The reverse, for a device that `pinned` has seen.
  [[nodiscard]] DeviceId recorded(DeviceId pinned) const;

 private:
  DeviceId look_up(const TakeHeader& header, DeviceId recorded);
  [[nodiscard]] DeviceId choose(const TakeHeader& header, DeviceId recorded) const;
  [[nodiscard]] bool given(DeviceId number) const;

  std::vector<Pin> pins_;
  std::map<DeviceId, DeviceId> numbers_;
};

}  // namespace retap::inline run
