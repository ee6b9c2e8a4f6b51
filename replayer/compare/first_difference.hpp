#pragma once

#include "compare/comparison.hpp"

namespace retap {

/// Fills in the stories and the remark.
void explain_difference(const RunPair& pair, FirstDifference& first);

}  // namespace retap
