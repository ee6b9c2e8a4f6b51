#pragma once

#include <span>

#include "analyses/why/why.hpp"

namespace retap::inline analyses {

inline constexpr Micros kFurthestNudge{400'000};

/// Replays the take with one of these presses moved, or held for another time, until the event
/// comes. `run` is the replay as it is.
std::optional<NearMiss> find_near_miss(const Question& question, const Outcomes& run,
                                       std::span<const IndexedEvent* const> presses,
                                       const ReportProgress& progress);

}  // namespace retap::inline analyses
