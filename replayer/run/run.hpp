#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "games/game_spec.hpp"
#include "retap/trace.hpp"
#include "run/feed.hpp"
#include "run/pace.hpp"
#include "run/run_failure.hpp"
#include "schedule/rate.hpp"

namespace retap {

inline constexpr std::int64_t kMaxFramesInRun = 100'000'000;

/// Starts a run from the take's last checkpoint at or before `at`, and plays the take on up to
/// `at`. The run keeps the take's clock, and its own input follows from `at`; if it has none, the
/// take plays to its end.
struct Restore {
  std::string take;
  Micros at{};
};

/// All that decides a run's trace, besides its feed.
struct RunSpec {
  GameSpec game;
  GameSetup setup;
  GameOptions options;
  std::shared_ptr<const Bindings> bindings;  ///< null for the game's own, or none
  Rate rate;
  Phase phase;
  Sampler sampler = Sampler::timed;  ///< unless the rate has its own
  std::optional<Micros> length;      ///< else the feed's `default_end`
  std::optional<Restore> restore;
};

struct RunSummary {
  std::int64_t frames = 0;
  Micros length{};  ///< where the core stopped
  Micros last_frame_time{};
  Pace pace{};
  bool quit = false;  ///< the game ended the run, by choice and before its time
  std::optional<Micros> unplayed_press{};    ///< the first that it did not stay for
  std::shared_ptr<const Bindings> bindings;  ///< those that were used; never null
  GameInfo game;
};

/// `the game quit at 2s, before the press at 3s`
std::string format_quit(const RunSummary& summary);

using FrameObserver = std::function<void(const TraceFrame&)>;

/// The one run loop. Throws `Error` for bad input, and `RunFailure` for what the game did wrong.
RunSummary run(const RunSpec& spec, Feed& feed, const FrameObserver& observer);

}  // namespace retap
