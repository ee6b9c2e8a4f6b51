#pragma once

#include <array>
#include <optional>

#include "retap/time.hpp"

namespace retap {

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
      : now_(time), point_(start), range_{start, start}, stay_{{start, start}} {}

  void move(Micros time, std::size_t axis, double value);

  [[nodiscard]] const StickRange& range() const { return range_; }

  /// Empty if it was never left alone.
  [[nodiscard]] std::optional<StickRest> rest(Micros end_time) const;

 private:
  /// Sums over time, in seconds.
  struct Stay {
    StickRange box;
    double seconds = 0;
    StickPoint sum{};
    double squares = 0;
  };

  void wait_until(Micros time);
  void end_stay();

  Micros now_;
  StickPoint point_;
  StickRange range_;
  Stay stay_;
  double rest_seconds_ = 0;
  StickPoint rest_sum_{};
  double rest_variance_sum_ = 0;
  std::array<double, 101> seconds_by_reach_{};  ///< of rests, by how many hundredths they reach
};

}  // namespace retap
