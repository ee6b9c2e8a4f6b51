#pragma once

#include <array>
#include <optional>

#include "retap/time.hpp"

namespace retap {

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

}  // namespace retap
