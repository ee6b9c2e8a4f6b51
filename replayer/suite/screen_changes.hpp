#pragma once

#include <functional>
#include <optional>

#include "games/run_game.hpp"
#include "script/script.hpp"
#include "sdl/picture_latency.hpp"

namespace retap {

/// For a test of an SDL game that names `screen:change`, which costs a run for each press that it
/// asks about.
std::optional<ScreenChanges> find_screen_changes(const ScriptTest& test, const RunSpec& spec);

/// `run_replay`, with the event `screen:change` where the game has pictures.
RunSummary run_for_latency(const Replay& replay, const FrameObserver& observer,
                           const ReportProgress& progress);

}  // namespace retap
