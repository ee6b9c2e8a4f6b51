#pragma once

#include <optional>
#include <string>
#include <vector>

#include "feeds/take_feed.hpp"

namespace retap::inline analyses {

/// Where a run first left the course of another.
struct Divergence {
  std::int64_t frame = 0;
  Micros time{};
  std::string what;
};

/// `frame 41 (683.333ms) differs: …`
std::string format_divergence(const Divergence& divergence);

/// A replay that drew with another renderer than its take, whose hashes then need not hold.
struct OtherRenderer {
  std::string recorded;
  std::string replayed;
  std::int64_t thumbnails = 0;  ///< that were compared
  bool hashes_differ = false;
};

struct ReplayChecks {
  RunSummary summary;
  /// Set if the run should reproduce the take's play: how many frames were compared.
  std::optional<std::int64_t> frames_compared;
  std::vector<std::string> probes_left_out;  ///< that the take has, and the run has not
  std::optional<OtherRenderer> other_renderer;
  std::optional<Divergence> from_play;
  std::optional<Divergence> from_first_run;
};

/// Replays, and compares the run with the take's play where that applies. With `twice`, it also
/// runs again, unobserved, and compares the two.
ReplayChecks run_checked_replay(const Replay& replay, bool twice, const FrameObserver& observer);

/// What the checks found, a sentence for each. `twice` is as for `run_checked_replay`.
std::vector<std::string> describe_checks(const ReplayChecks& checks, bool twice);

}  // namespace retap::inline analyses
