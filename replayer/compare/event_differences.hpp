#pragma once

#include "compare/difference.hpp"

namespace retap {

/// One for each kind and name, with its first occurrence and its count.
std::vector<Difference> event_differences(const RunPair& pair, Coverage& coverage);

}  // namespace retap
