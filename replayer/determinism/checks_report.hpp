#pragma once

#include <string>
#include <vector>

#include "determinism/checked_replay.hpp"

namespace retap {

/// What the checks found, a sentence for each. `twice` is as for `run_checked_replay`.
std::vector<std::string> describe_checks(const ReplayChecks& checks, bool twice);

}  // namespace retap
