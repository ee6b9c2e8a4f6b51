#pragma once

#include <algorithm>
#include <bit>

#include "layout/control_sets.hpp"
#include "support/fixed_math.hpp"

namespace retap {

/// For each axis of one pad, joy or pointer, the values to which it can move with no effect but on
/// filters: no threshold is crossed, and so no event is due. Values are in millionths.
class Calm {
 public:
  explicit Calm(DeviceId device) : device_(device), first_axis_(kFirstAxes[index_of(device.kind)]) {
    least_.fill(-kSaturated);
    for (int slot = 0; slot < std::ssize(counts_); ++slot) {
      const AxisSlot axis = axis_slot(nth(first_axis_, slot));
      counts_[slot] = axis.is_axis() && axis.kind == device.kind ? 2 * kSaturated + 1 : 0;
    }
  }

  [[nodiscard]] DeviceId device() const { return device_; }

  /// `kAxisSlots` or more for most controls that are no axis of the device. The rest hold no value.
  [[nodiscard]] std::size_t slot_of(Control control) const {
    return index_of(control) - index_of(first_axis_);
  }

  [[nodiscard]] bool holds(std::size_t slot, std::int64_t value) const {
    return static_cast<std::uint64_t>(value) - least_[slot] <
           static_cast<std::uint64_t>(counts_[slot]);
  }

  /// Both bounds are included.
  void limit(AxisSet axes, std::int64_t least, std::int64_t most) {
    for (; axes != 0; axes &= axes - 1) {
      const int slot = std::countr_zero(axes);
      const std::int64_t end = std::min(least_[slot] + counts_[slot], most + 1);
      least_[slot] = std::max(least_[slot], least);
      counts_[slot] = std::max<std::int64_t>(end - least_[slot], 0);
    }
  }

  void exclude(AxisSet axes) { limit(axes, 1, 0); }

 private:
  DeviceId device_;
  Control first_axis_;
  std::array<std::int64_t, kAxisSlots> least_{};
  std::array<std::int64_t, kAxisSlots> counts_{};
};

}  // namespace retap
