#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "base/progress.hpp"
#include "latency/stage_latency.hpp"
#include "playback/replay.hpp"

namespace retap {

/// The median, the 95th percentile (both by nearest rank) and the worst.
template <typename Amount>
struct Spread {
  Amount median{};
  Amount p95{};
  Amount worst{};
};

struct DelaySummary {
  Spread<Micros> time;
  Spread<std::int64_t> frames;
  std::int64_t frames_added = 0;  ///< the median, since the stage's own cause
};

/// `delays` is not empty.
DelaySummary summarise(const std::vector<StageDelay>& delays);

struct Histogram {
  Micros width{};  ///< of each bar; the first starts at 0
  std::vector<std::int64_t> counts;

  [[nodiscard]] std::int64_t bar_of(Micros delay) const {
    return std::max(delay, Micros{0}) / width;
  }
};

/// At most a dozen bars, which reach `longest`.
Histogram make_histogram(const std::vector<StageDelay>& delays, Micros longest);

/// The presses of every phase of one rate, pooled.
struct RateLatency {
  Rate rate;
  int phases = 1;
  std::vector<PressLatency> controls;
  Pace pace{};         ///< of the last phase
  std::string quit{};  ///< if the game did so with presses still to come

  /// The rate, and the one that the game really ran at if that is another.
  [[nodiscard]] std::string label() const {
    return pace.is_own() ? format_real_rate(pace) : format_rate(rate);
  }
};

/// Replays at each rate and each of its phases.
std::vector<RateLatency> measure_latency(Replay replay, const std::vector<Rate>& rates, int phases,
                                         const ReportProgress& progress = ignore_progress);

/// Rates side by side.
std::string format_latency(const std::vector<RateLatency>& rates);
std::string format_latency_json(const std::vector<RateLatency>& rates);

}  // namespace retap
