#pragma once

#include <span>

#include "analyses/why/experiments.hpp"

namespace retap::inline analyses {

inline constexpr Micros kFurthestNudge{400'000};

/// Branches with one of these presses moved, or held for another time, until the event comes.
std::optional<NearMiss> find_near_miss(const Question& question, Experiments& experiments,
                                       std::span<const IndexedEvent* const> presses,
                                       const ReportProgress& progress);

}  // namespace retap::inline analyses
