#include "health/report_rate.hpp"

#include <algorithm>
#include <cmath>

namespace retap {

void ReportRateMeter::add(Micros time) {
  // Older kernels stamp each event of a report on its own. 8 kHz is 125 us.
  constexpr Micros kLongestReport{80};
  if (report_start_ && time - *report_start_ <= kLongestReport) return;
  const auto interval = static_cast<double>((time - report_start_.value_or(time)).count());
  report_start_ = time;
  if (interval == 0 || interval >= (1 << kOctaves)) return;
  Intervals& bin = bins_[static_cast<std::size_t>(std::log2(interval) * kBinsPerOctave)];
  bin.count += 1;
  bin.sum += interval;
  bin.squares += interval * interval;
}

ReportRateMeter::Intervals ReportRateMeter::between(double shortest_us, double longest_us) const {
  Intervals total;
  for (const Intervals& bin : bins_) {
    if (bin.count == 0 || bin.mean() < shortest_us || bin.mean() > longest_us) continue;
    total = {total.count + bin.count, total.sum + bin.sum, total.squares + bin.squares};
  }
  return total;
}

std::optional<ReportRate> ReportRateMeter::rate() const {
  constexpr double kFewestIntervals = 10;
  constexpr double kCommonShare = 0.1;
  const double common = std::max(kFewestIntervals, kCommonShare * between(0, 1 << kOctaves).count);
  for (const Intervals& bin : bins_) {
    if (bin.count == 0 || between(bin.mean(), 1.25 * bin.mean()).count < common) continue;
    // Centres on the cluster, which reaches half way to the next multiple.
    Intervals cluster = bin;
    for (int round = 0; round < 4; ++round)
      cluster = between(0.5 * cluster.mean(), 1.5 * cluster.mean());
    const double variance = cluster.squares / cluster.count - cluster.mean() * cluster.mean();
    return ReportRate{cluster.mean(), std::sqrt(std::max(variance, 0.0))};
  }
  return std::nullopt;
}

}  // namespace retap
