#pragma once

#include "compare/difference.hpp"

namespace retap {

/// A pipeline may hold an event for this many frames, so a shift within them is the rate's doing.
inline constexpr std::size_t kFramesOfSlack = 4;

/// One outcome, as each run has it. One of the two may be null.
struct EventMatch {
  const PlayedEvent* in_reference = nullptr;
  const PlayedEvent* in_run = nullptr;

  [[nodiscard]] const PlayedEvent& either() const {
    return in_reference != nullptr ? *in_reference : *in_run;
  }
  [[nodiscard]] bool in_both() const { return in_reference != nullptr && in_run != nullptr; }
};

/// Pairs the events of two runs: by the press that caused them, and else by their times. Input is
/// no outcome, and is left out; so, across schedules, is an event that every frame has.
std::vector<EventMatch> match_events(const RunPair& pair);

}  // namespace retap
