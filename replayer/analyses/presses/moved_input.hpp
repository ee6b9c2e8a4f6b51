#pragma once

#include <optional>
#include <vector>

#include "analyses/presses/effects.hpp"
#include "games/trunk.hpp"
#include "script/script.hpp"

// Branches at the reference rate, with their input moved as slow frames would move it.

namespace retap::inline analyses {

/// The longest frame of any of them.
Micros slowest_of(const std::vector<RunCase>& runs);

/// Empty if the run has the very frames of a recorded trunk.
std::optional<Turn> turn_for(const Trunk& trunk, const RunCase& run);

/// As far as the game gets.
Frames play_branch(Trunk& trunk, Detour detour, ChangeFeed change, Micros until);

/// These move all input from `from` on: by a time, or to the next of these frames.
ChangeFeed delayed(Micros from, Micros by);
ChangeFeed latched_to(const Frames& frames, Micros from);

}  // namespace retap::inline analyses
