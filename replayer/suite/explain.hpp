#pragma once

#include <map>

#include "suite/test_player.hpp"
#include "suite/verdict.hpp"

namespace retap::inline suite {

/// Tells whether two runs were the same, without keeping either.
class Fingerprint {
 public:
  void add(const TraceFrame& frame);

  friend bool operator==(Fingerprint, Fingerprint) = default;

 private:
  void mix(std::uint64_t part) { hash_ = (hash_ ^ part) * 0x100000001b3 + (hash_ >> 32); }

  std::uint64_t hash_ = 0;
};

/// Of a test's findings. Each costs a look at every frame, and nobody reads on past so many.
inline constexpr std::size_t kFindingsExplained = 50;

/// Plays each finding's first failing run again, for its frames and causes, so that runs that pass
/// keep nothing. With artifacts, it also leaves that run's whole trace. `first_runs` holds what
/// each run gave the first time.
void explain_findings(const ScriptTest& test, TestPlayer& player,
                      const std::map<std::size_t, Fingerprint>& first_runs,
                      std::vector<Finding>& findings);

}  // namespace retap::inline suite
