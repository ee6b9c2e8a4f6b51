#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "run/progress.hpp"
#include "run/run.hpp"

namespace retap {

inline constexpr std::string_view kScreenStage = "screen";
inline constexpr std::string_view kScreenChange = "change";

using MakeFeed = std::function<std::unique_ptr<Feed>()>;

/// As `run`, for an SDL game, which is then run again without each press in turn. The first frame
/// whose picture differs gets the event `screen:change`, caused by that press. The observer sees
/// the frames only after all that. Throws `RunFailure` if the game differs before the press.
RunSummary run_finding_screen_changes(const RunSpec& spec, Feed& feed, const MakeFeed& make_feed,
                                      const FrameObserver& observer,
                                      const ReportProgress& progress = ignore_progress);

}  // namespace retap
