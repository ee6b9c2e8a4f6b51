#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "model/record.hpp"
#include "retap/time.hpp"

namespace retap::inline recorder {

struct ReportRate {
  double period_us = 0;
  double jitter_us = 0;  ///< the standard deviation of the period
};

/// Finds how often a device reports. It is silent while nothing changes, so the times between its
/// reports are multiples of the period, and the shortest of them that is common is the period.
class ReportRateMeter {
 public:
  /// For each sample of an axis.
  void add(Micros time);

  /// Empty if too little moved to tell.
  [[nodiscard]] std::optional<ReportRate> rate() const;

 private:
  struct Intervals {
    double count = 0;
    double sum = 0;
    double squares = 0;

    [[nodiscard]] double mean() const { return sum / count; }
  };

  static constexpr int kBinsPerOctave = 16;
  static constexpr int kOctaves = 17;  // up to 131 ms; anything longer is a pause

  [[nodiscard]] Intervals between(double shortest_us, double longest_us) const;

  std::array<Intervals, std::size_t{kBinsPerOctave} * kOctaves> bins_{};
  std::optional<Micros> report_start_;
};

/// Normalised, x first. A single axis has only x.
using StickPoint = std::array<double, 2>;

struct StickRest {
  StickPoint place{};
  double tremble = 0;    ///< the root mean square of its distance from where it lay
  double dead_zone = 0;  ///< the radial `inner` that would hide it
};

struct StickRange {
  StickPoint lowest{};
  StickPoint highest{};

  void include(StickPoint point);
};

/// Watches a stick or a single axis. It is at rest while it stays in one small place near the
/// centre; each moment of that counts the same, however many samples it has.
class StickMeter {
 public:
  StickMeter(Micros time, StickPoint start)
      : now_(time), point_(start), range_{start, start}, dwell_{{start, start}} {}

  void move(Micros time, std::size_t axis, double value);

  [[nodiscard]] const StickRange& range() const { return range_; }

  /// Empty if it was never left alone.
  [[nodiscard]] std::optional<StickRest> rest(Micros end_time) const;

 private:
  /// A time in one small place. The sums are over time, in seconds.
  struct Dwell {
    StickRange box;
    double seconds = 0;
    StickPoint sum{};
    double squares = 0;
  };

  void wait_until(Micros time);
  void end_dwell();

  Micros now_;
  StickPoint point_;
  StickRange range_;
  Dwell dwell_;
  double rest_seconds_ = 0;
  StickPoint rest_sum_{};
  double rest_variance_sum_ = 0;
  std::array<double, 101> seconds_by_reach_{};  ///< of rests, by how many hundredths they reach
};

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

/// A line for each finding, with no line ends.
std::vector<std::string> health_lines(const DeviceHealth& health);

/// What could not be measured is null.
Json health_json(const DeviceHealth& health);

}  // namespace retap::inline recorder
