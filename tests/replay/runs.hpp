#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "feeds/live/record_game.hpp"
#include "feeds/take_feed.hpp"
#include "games/run_game.hpp"
#include "support/scratch.hpp"

namespace retap::test {

using namespace std::chrono_literals;
using Trace = std::vector<TraceFrame>;

/// A run of no game, with these bindings.
RunSpec with_bindings(const std::string& toml, const std::string& rate = "60hz");

/// A run of the one game in `games`.
RunSpec with_game(const Games& games, const std::string& rate = "60hz");

/// A game that is nothing but this function.
Games game_of(const std::function<void(Session&, const Frame&)>& frame,
              const std::string& bindings = "");

Trace trace_of_file(const Playback& playback, const RunSpec& spec);
Trace trace_of(const std::string& at_lines, const RunSpec& spec);

/// `action:jump at 105ms in 4`, for each event whose name starts with `prefix`.
std::vector<std::string> events_of(const Trace& trace, const std::string& prefix = "");

std::map<std::string, Value> final_values(const Trace& trace);

/// Records the game to `take`, on a simulated clock, as if a person's hands did `at_lines`.
Trace record_synthetic_play(const std::string& at_lines, const RunSpec& spec,
                            const PlayOptions& options, const std::string& take);

inline constexpr const char* kJumpAndMove = R"(
[action.move]
type = "axis2"
[action.look]
type = "axis2"
[[bind]]
action = "jump"
control = "pad.a"
[[bind]]
action = "move"
control = "pad.lstick"
[[bind]]
action = "look"
control = "mouse.move"
)";

}  // namespace retap::test
