#pragma once

#include "analyses/compare/run_pair.hpp"

namespace retap::inline analyses {

/// How far a value has strayed by each time, between runs that differ only in their phase.
class PhaseNoise {
 public:
  /// `shifted` is `run` at another phase.
  void measure(const StoredRun& run, const StoredRun& shifted);

  [[nodiscard]] double until(std::string_view name, Micros at) const;

 private:
  /// For each value and each shifted run: the times at which it strayed further, and how far.
  std::multimap<std::string, std::map<Micros, double>, std::less<>> records_;
};

/// Asked only once a value differs, since the answer takes more runs.
using NoiseOfValue = std::function<double(std::string_view name, Micros at)>;

/// Each value's first difference.
std::vector<Difference> value_differences(const RunPair& pair, const NoiseOfValue& noise,
                                          Coverage& coverage);

}  // namespace retap::inline analyses
