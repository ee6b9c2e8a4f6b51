#pragma once

#include <optional>

#include "determinism/play_check.hpp"
#include "playback/replay.hpp"

namespace retap {

struct ReplayChecks {
  RunSummary summary;
  /// Set if the run should reproduce the take's play: how many frames were compared.
  std::optional<std::int64_t> frames_compared;
  std::optional<Divergence> from_play;
  std::optional<Divergence> from_first_run;
};

/// Replays, and compares the run with the take's play where that applies. With `twice`, it also
/// runs again, unobserved, and compares the two.
ReplayChecks run_checked_replay(const Replay& replay, bool twice, const FrameObserver& observer);

}  // namespace retap
