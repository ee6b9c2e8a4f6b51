#pragma once

#include <string>
#include <vector>

#include "health/report_rate.hpp"
#include "health/stick_meter.hpp"
#include "model/record.hpp"

namespace retap {

/// A press this soon after the same button's release is its switch's doing, not a finger's.
inline constexpr Micros kBounceWindow{15'000};

/// A stick, or an axis that stands alone, such as a trigger.
struct AxisHealth {
  std::string control;
  std::size_t axes = 1;
  StickRange range;
  std::optional<StickRest> rest;
  std::optional<double> outer;  ///< the dead zone's, for a stick that was pushed all four ways
};

struct Bounce {
  std::string control;
  std::int64_t count = 0;
  Micros first{};
  Micros shortest = kBounceWindow;
};

struct DeviceHealth {
  std::optional<ReportRate> rate;
  std::int64_t gaps = 0;
  Micros first_gap{};
  std::int64_t presses = 0;  ///< of buttons and hats
  std::vector<AxisHealth> axes;
  std::vector<Bounce> bounces;
};

/// Measures the devices of a take as it streams by, in constant memory.
class HealthMeter final : public RecordSink {
 public:
  void write(const TakeHeader& header, std::span<const Record> records) override;
  void finish(const TakeHeader& header, Micros end_time) override;

  /// Once finished: one for each of the header's devices.
  [[nodiscard]] const std::vector<DeviceHealth>& devices() const { return devices_; }

 private:
  struct Stick {
    std::uint16_t device;
    ControlRef control;
    StickMeter meter;
  };

  struct ChannelState {
    std::optional<std::size_t> stick;  ///< an index into `sticks_`
    std::size_t axis = 0;
    bool is_switch = false;
    int side = 0;           ///< as `side_of` gives it
    int released_side = 0;  ///< and when that was:
    Micros released{};
    Bounce bounce;
  };

  void add_new_channels(const TakeHeader& header, Micros time);
  void join_stick(const TakeHeader& header, const Channel& channel, Micros time,
                  ChannelState& state);
  void add_value(const Channel& channel, const Record& record);
  void add_switch(const Channel& channel, const Record& record);

  std::vector<DeviceHealth> devices_;
  std::vector<ReportRateMeter> rates_;  ///< by device
  std::vector<ChannelState> channels_;
  std::vector<Stick> sticks_;
};

}  // namespace retap
