#pragma once

#include "analyses/compare/run_pair.hpp"

namespace retap::inline analyses {

/// Events that lie further apart than this are no partners.
inline constexpr Micros kLongestShift = std::chrono::seconds{30};

/// One for each kind and name, with its first occurrence and its count.
std::vector<Difference> event_differences(const RunPair& pair, Coverage& coverage);

}  // namespace retap::inline analyses
