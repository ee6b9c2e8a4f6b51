#pragma once

#include <memory>
#include <optional>

#include "run/run.hpp"

// A restored run is a branch: its trunk is the take, and its own rate and input are the detour.

namespace retap::inline feeds {

/// The last checkpoint before the time, or else one at that very time, if there is one. Throws
/// `Error` if there is none and the take has lost its start.
std::optional<RestorePoint> find_restore_point(const Restore& restore);

/// `shown_from`, also where that is empty.
Micros first_shown(const Restore& restore);

/// The run of the take alone. `spec.restore` is set.
RunSpec trunk_of_restore(RunSpec spec);

/// That run's input, from the checkpoint unless that is null.
std::unique_ptr<Feed> restored_take(const RunSpec& trunk, const RestorePoint* point);

/// `make_feed` gives the run's own input.
Detour detour_of_restore(const RunSpec& spec, MakeFeed make_feed);

}  // namespace retap::inline feeds
