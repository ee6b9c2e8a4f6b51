#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/progress.hpp"
#include "games/run_game.hpp"
#include "run/run.hpp"
#include "script/script.hpp"
#include "trace/event.hpp"

namespace retap::inline suite {

/// A run's input, from its start.
struct FreshInput {
  std::shared_ptr<Feed> feed;
  FrameObserver follow{};  ///< if the feed needs someone to see each frame before it does
};

/// Latency with no help from the game. An SDL game is run with all its input, and then without each
/// press in turn: the first frame whose picture differs is the one that answers that press.
class ScreenChanges {
 public:
  using MakeInput = std::function<FreshInput()>;
  using PressChoice = std::function<bool(const TraceEvent& press)>;

  /// Does those runs, for the presses that `wanted` chooses, or all if it is empty. Throws as
  /// `run_game` does, and `RunFailure` if the game differs before a press.
  ScreenChanges(RunSpec spec, const MakeInput& make_input, const PressChoice& wanted = {},
                const ReportProgress& progress = ignore_progress);

  /// A frame of one more run with all the input, with a `screen:change` for each press that it
  /// answers. Throws `RunFailure` if its picture is not that of the first run.
  [[nodiscard]] TraceFrame added_to(TraceFrame frame) const;

 private:
  [[nodiscard]] bool differs(const TraceFrame& frame) const;
  [[nodiscard]] std::optional<std::int64_t> first_other_picture(const RunSpec& spec,
                                                                const FreshInput& input,
                                                                Micros press) const;

  /// By frame. Empty where the picture is that of the frame before.
  std::vector<std::optional<Value>> hashes_;
  std::multimap<std::int64_t, TraceEvent> changes_;  ///< by frame
};

/// For a test of an SDL game that names `screen:change`, which costs a run for each press that it
/// asks about.
std::optional<ScreenChanges> find_screen_changes(const ScriptTest& test, const RunSpec& spec);

/// `run_replay`, with the event `screen:change` where the game has pictures.
RunSummary run_for_latency(const Replay& replay, const FrameObserver& observer,
                           const ReportProgress& progress);

}  // namespace retap::inline suite
