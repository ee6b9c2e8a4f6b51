#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "analyses/compare/comparison.hpp"

// Whole runs at two rates part sooner or later, if only because slow frames see the input at other
// times. All that follows says little, so this looks for the first difference that is the game's
// doing.

namespace retap::inline analyses {

/// Events come before values, since they have causes to show. A drop is only the reason why another
/// event is missing, which comes a little later.
std::pair<bool, Micros> rank_of(const Difference& difference);

/// Leaves the differences that are faults, and gives any drift that comes before them. `comparison`
/// has its presses judged, and `first_input` is when a control first moved.
std::optional<Difference> keep_faults(std::vector<Difference>& differences, const RunPair& pair,
                                      const ComparedRun& run, const CompareRequest& request,
                                      const Comparison& comparison, Micros first_input);

}  // namespace retap::inline analyses
