#pragma once

#include <optional>
#include <string>

#include "expect/check.hpp"

namespace retap {

struct Reading {
  std::optional<Value> value{};  ///< empty if it has not been reported
  std::int64_t frame = 0;
  Micros time{};
  std::optional<std::int64_t> step{};

  [[nodiscard]] Focus focus() const { return {.frame = frame, .time = time, .step = step}; }
};

/// Follows one value, or its slope, through a run.
class Gauge {
 public:
  Gauge(const Measure& measure, const RunView& run);

  /// The frames from the first that it reads.
  [[nodiscard]] Needs needs() const;

  /// Returns whether its reading is still to come.
  bool add(const TraceFrame& frame);

  /// At the end of the latest frame.
  [[nodiscard]] const Reading& now() const { return now_; }

  /// After the run, for a measure of one reading: at a time, a step or the end, or the total.
  const Reading& finish();
  /// Why `finish` gave no reading; empty if it gave one.
  [[nodiscard]] std::string why_no_result() const;

 private:
  [[nodiscard]] const Reading& result() const { return taken_ ? *taken_ : now_; }
  void catch_up();
  void follow(const TraceFrame& frame);
  void take_reading(const TraceFrame& frame);

  const Measure& measure_;
  const Waits& waits_;
  const RunHistory& history_;
  const std::optional<Value>* earlier_ = nullptr;  ///< in `history_`, until it has caught up
  std::optional<Value> value_;
  std::optional<Micros> last_time_;
  Reading now_;
  std::optional<Reading> taken_;
};

/// Below, at or above 0. Empty where one is text and the other a number.
std::optional<int> compare_values(const Value& one, const Value& other, double tolerance);

/// `move.x`, or `the slope of move.x`.
std::string measure_words(const Measure& measure);
/// `0.5 at 133.333ms (frame 4)`
std::string reading_words(const Reading& reading, Scope scope);

}  // namespace retap
