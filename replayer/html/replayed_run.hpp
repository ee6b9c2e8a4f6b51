#pragma once

#include "html/page.hpp"
#include "playback/replay.hpp"

namespace retap::html {

using PlayReplay = std::function<RunSummary(const Replay&, const FrameObserver&)>;

/// A run of a take, which does not repeat the take's warnings.
ShownRun replayed_run(std::string label, Replay replay, const PlayReplay& play = run_replay);

/// Says which take was played, into what.
void describe_replay(Page& page, const Replay& replay);

}  // namespace retap::html
