#pragma once

#include <span>

#include "outcomes/outcomes.hpp"

namespace retap {

/// One value through one run.
class Series {
 public:
  /// `run` must outlive this. Empty if it has no such value.
  Series(const Outcomes& run, std::string_view name);

  [[nodiscard]] std::span<const PlayedValue> changes() const { return changes_; }

  /// What holds at a play time; null before the first report.
  [[nodiscard]] const Value* at(Micros time) const;

  /// How far `value` lies outside all that this reads within `reach` of a play time. Text that it
  /// never reads there is infinitely far.
  [[nodiscard]] double distance(const Value& value, Micros time, Micros reach) const;

  /// From its lowest number to its highest.
  [[nodiscard]] double range() const;

  /// Whether every report carries a step's number.
  [[nodiscard]] bool has_steps() const;

  /// Whether it is plainly reported by each step, and not once a frame after the steps.
  [[nodiscard]] bool changes_within_frames() const;

 private:
  [[nodiscard]] std::size_t changes_until(Micros time) const;

  const Outcomes* run_;
  std::span<const PlayedValue> changes_;
};

/// How far apart two numbers are. Text is infinitely far from all but itself.
double distance_between(const Value& one, const Value& other);

/// Turns each relative axis, which is a movement a frame, into its total so far.
void total_relative_axes(Outcomes& run);

}  // namespace retap
