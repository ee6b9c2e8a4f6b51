#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "devices/input_events.hpp"
#include "filters/filter_chain.hpp"
#include "filters/filters.hpp"
#include "support/control_sets.hpp"
#include "support/fixed_math.hpp"

namespace retap {

using Reading = FilterChain::Reading;

inline Fixed length(const Reading& reading) { return length(reading[0], reading[1], reading[2]); }

/// Filters tick each millisecond after their grid's start, and the first tick is at time 0.
inline constexpr Micros kFirstGridStart = -kFilterTick;

/// A device's axes, as it last reported them. A relative axis holds only the current report.
struct DeviceAxes {
  std::array<Fixed, kAxisSlots> values{};
  std::array<std::int32_t, kAxisSlots> raws{};
  AxisSet superseded = 0;  ///< a polling engine has not seen these values, and will not

  [[nodiscard]] Reading read(const ControlRef& control, bool raw) const {
    Reading reading{};
    // A control's parts are neighbours.
    const int first = axis_slot(control.parts[0]).index;
    for (int i = 0; i < control.count; ++i) {
      reading[i] = raw ? Fixed::from_int(raws[first + i]) : values[first + i];
    }
    return reading;
  }
};

/// The axes that one device reported at one time.
struct AxisReport {
  DeviceId device;
  const DeviceAxes& axes;
  AxisSet changed;
  Micros device_time;
};

struct DeviceState {
  enum class Presence : std::uint8_t { unknown, present, unplugged };

  Presence presence = Presence::unknown;
  bool battery_low = false;
  bool assigned = false;  ///< the game chose its player
  int player = 0;         ///< 0 for none; while unplugged, the one that it had
  DeviceAxes axes;

  [[nodiscard]] bool has_player() const { return presence == Presence::present && player != 0; }
};

/// A digital control, across the devices that have it.
struct DigitalControl {
  PressLog log;
  DeviceSet held = 0;  ///< as the engine sees it
};

/// What every device is doing, and whose it is.
class Devices {
 public:
  DeviceState& operator[](DeviceId id) { return devices_[index_of(id.kind)][id.number - 1]; }
  const DeviceState& operator[](DeviceId id) const {
    return devices_[index_of(id.kind)][id.number - 1];
  }
  DigitalControl& operator[](Control control) { return controls_[index_of(control)]; }
  const DigitalControl& operator[](Control control) const { return controls_[index_of(control)]; }

  /// The player whom a device that appears now would join, or 0 if there is no room.
  /// `rig` holds the joys that stay with player 1.
  [[nodiscard]] int choose_player(DeviceId id, bool from_the_start, DeviceSet rig) const;

  /// Puts its axes at rest and its buttons up, without events.
  void reset(DeviceId id);
  /// Every button counts as up, without events.
  void release_all();

 private:
  [[nodiscard]] bool slot_is_free(DeviceKind kind, int player) const;

  std::array<std::array<DeviceState, kMaxDevicesOfAKind>, kDeviceKinds> devices_{};
  std::array<DigitalControl, kControls> controls_{};
};

/// Calls `visit(DeviceId)` for each device in a set.
template <typename Visit>
void for_each_device(DeviceKind kind, DeviceSet set, Visit visit) {
  for (std::uint8_t number = 1; set != 0; set >>= 1U, ++number) {
    if ((set & 1U) != 0) visit(DeviceId{kind, number});
  }
}

/// The devices that one player can use now.
struct PlayerDevices {
  const Devices& all;
  std::array<DeviceSet, kDeviceKinds> owned;

  [[nodiscard]] DeviceSet of(DeviceKind kind) const { return owned[index_of(kind)]; }
};

/// For the fast path: the range within which each axis of a pad, joy or pointer can move without
/// crossing a threshold, so that only filters are affected. Values are in millionths.
class QuietRanges {
 public:
  explicit QuietRanges(DeviceId device)
      : device_(device), first_axis_(kFirstAxes[index_of(device.kind)]) {
    min_.fill(-kSaturated);
    for (int slot = 0; slot < std::ssize(counts_); ++slot) {
      const AxisSlot axis = axis_slot(nth(first_axis_, slot));
      counts_[slot] = axis.is_axis() && axis.kind == device.kind ? 2 * kSaturated + 1 : 0;
    }
  }

  [[nodiscard]] DeviceId device() const { return device_; }

  /// For a control that is no axis of the device: `kAxisSlots` or more, or a slot with no range.
  [[nodiscard]] std::size_t slot_of(Control control) const {
    return index_of(control) - index_of(first_axis_);
  }

  [[nodiscard]] bool contains(std::size_t slot, std::int64_t value) const {
    return static_cast<std::uint64_t>(value) - min_[slot] <
           static_cast<std::uint64_t>(counts_[slot]);
  }

  /// Narrows the ranges of these axes. Both bounds are included.
  void limit(AxisSet axes, std::int64_t min, std::int64_t max) {
    for (; axes != 0; axes &= axes - 1) {
      const int slot = std::countr_zero(axes);
      const std::int64_t end = std::min(min_[slot] + counts_[slot], max + 1);
      min_[slot] = std::max(min_[slot], min);
      counts_[slot] = std::max<std::int64_t>(end - min_[slot], 0);
    }
  }

  void exclude(AxisSet axes) { limit(axes, 1, 0); }

 private:
  DeviceId device_;
  Control first_axis_;
  std::array<std::int64_t, kAxisSlots> min_{};
  std::array<std::int64_t, kAxisSlots> counts_{};
};

}  // namespace retap
