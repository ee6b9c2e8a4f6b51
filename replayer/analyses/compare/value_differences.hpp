#pragma once

#include "analyses/compare/run_pair.hpp"

namespace retap::inline analyses {

/// Each value's first difference, and its first drift if that comes sooner.
std::vector<Difference> value_differences(const RunPair& pair, Coverage& coverage);

}  // namespace retap::inline analyses
