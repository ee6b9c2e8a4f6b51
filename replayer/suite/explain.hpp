#pragma once

#include <map>

#include "suite/evidence.hpp"
#include "suite/test_player.hpp"

namespace retap {

/// Of a test's findings. Each costs a look at every frame, and nobody reads on past so many.
inline constexpr std::size_t kFindingsExplained = 50;

/// Plays each finding's first failing run again, for its frames and causes, so that runs that pass
/// keep nothing. With artifacts, it also leaves that run's whole trace. `first_runs` holds what
/// each run gave the first time.
void explain_findings(const ScriptTest& test, TestPlayer& player,
                      const std::map<std::size_t, Fingerprint>& first_runs,
                      std::vector<Finding>& findings);

}  // namespace retap
