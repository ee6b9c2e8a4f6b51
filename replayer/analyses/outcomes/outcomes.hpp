#pragma once

#include <functional>
#include <string>

#include "run/run.hpp"
#include "trace/cause_index.hpp"

namespace retap::inline analyses {

/// Runs with the observer that it is given.
using PlayRun = std::function<RunSummary(const FrameObserver&)>;

/// Some of the events of one run, kept for analyses that look back and forth.
struct Outcomes {
  CauseIndex events;
  RunSummary summary;
};

/// Throws what `play` does.
Outcomes gather_outcomes(const PlayRun& play,
                         const std::function<bool(const IndexedEvent&)>& keeps);

/// The press at this play time, as another run has it; null if this one has none.
const IndexedEvent* same_press(const Outcomes& run, const IndexedEvent& press);

/// `pad.a was down for 10ms, between frames 3 and 4: no frame saw it down`. Empty for a press that
/// a frame saw.
std::string unseen_press_words(const Outcomes& run, const TraceEvent& press);

/// A line for each of the first events, after `indent`. Safe for a terminal.
std::string format_story(const Story& story, const std::string& indent);

}  // namespace retap::inline analyses
