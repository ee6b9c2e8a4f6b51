#pragma once

#include "feeds/live/record_game.hpp"
#include "feeds/take_feed.hpp"
#include "run/run.hpp"

// Starts the game that a spec names, and runs it. All of these throw `Error` for bad input, and
// `RunFailure` for what the game did wrong.

namespace retap::inline games {

RunSummary run_game(const RunSpec& spec, Feed& feed, const FrameObserver& observer);

RunSummary run_replay(const Replay& replay, const FrameObserver& observer);

/// As `run_game`, but only the pictures that `spec.options.wants_picture` asks for are drawn, and
/// by default none. Where that would change a result, it starts again and draws them all; the
/// observer still sees each frame once.
RunSummary fast_forward(RunSpec spec, const MakeFeed& make_feed, const FrameObserver& observer);

/// Gives the replay's input, with no warnings after the first time.
MakeFeed feed_of(const Replay& replay);
MakeFeed quiet_feed_of(Replay replay);

/// Starts the game, and hands it to `record_game`.
RunSummary record_play(RunSpec spec, PlayOptions options, LiveSource& source,
                       const OpenSink& open_sink, const FrameObserver& observer);

}  // namespace retap::inline games
