#pragma once

#include <optional>
#include <string>

#include "script/checks/check.hpp"

namespace retap::inline script {

struct ValueReading {
  std::optional<Value> value{};  ///< empty if it has not been reported
  std::int64_t frame = 0;
  Micros time{};
  std::optional<std::int64_t> step{};

  [[nodiscard]] Focus focus() const { return {.frame = frame, .time = time, .step = step}; }
  [[nodiscard]] bool has_value() const { return value && !is_no_value(*value); }
};

/// Follows one value, or its slope, through a run.
class Gauge {
 public:
  Gauge(const Measure& measure, const RunView& run);

  /// The frames from the first that it reads.
  [[nodiscard]] Needs needs() const;

  /// Returns whether it needs the next frame too.
  bool add(const TraceFrame& frame);

  /// For a scope with a period: those of the latest frame that have a value, each fixed step's and
  /// then the frame's own.
  [[nodiscard]] const std::vector<ValueReading>& readings() const { return readings_; }
  /// Why no frame of the period had one.
  [[nodiscard]] std::string why_no_readings() const;

  /// After the run, for a measure of one reading: all but `always` and `eventually`.
  const ValueReading& finish();
  /// Why `finish` gave no reading; empty if it gave one.
  [[nodiscard]] std::string why_no_result() const;

 private:
  [[nodiscard]] const ValueReading& result() const { return taken_ ? *taken_ : now_; }
  void catch_up();
  void follow(const TraceFrame& frame);
  bool read_period(const TraceFrame& frame);
  void take_extreme(const ValueReading& reading);
  void take_reading(const TraceFrame& frame);

  const Measure& measure_;
  const Waits& waits_;
  const RunHistory& history_;
  const std::optional<Value>* earlier_ = nullptr;  ///< in `history_`, until it has caught up
  std::optional<Value> value_;
  std::optional<Micros> last_time_;
  ValueReading now_;
  std::optional<ValueReading> taken_;
  std::vector<ValueReading> readings_;
  bool had_frame_ = false;     ///< of the period
  bool had_no_value_ = false;  ///< in a frame that it passed over
};

}  // namespace retap::inline script
