#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "outcomes/outcomes.hpp"

// What led to an event, and what came of it.
namespace retap {

using Story = std::vector<TraceEvent>;

/// From the first cause to the event itself.
Story causes_of(const Outcomes& run, const TraceEvent& event);

/// The event, and all that it led to.
Story effects_of(const Outcomes& run, const TraceEvent& event);

/// The press at this play time, as another run has it; null if this one has none.
const PlayedEvent* same_press(const Outcomes& run, const PlayedEvent& press);

/// The last of the events that `counts` takes, at a play time or up to `within` before it; or null.
const PlayedEvent* latest_press(std::span<const PlayedEvent> events, Micros at, Micros within,
                                const std::function<bool(const TraceEvent&)>& counts);

/// Null if the control was never let go.
const PlayedEvent* release_of(const Outcomes& run, const TraceEvent& press);

/// `pad.a was down for 10ms, between frames 3 and 4: no frame saw it down`. Empty for a press that
/// a frame saw.
std::string unseen_press_words(const Outcomes& run, const TraceEvent& press);

/// A line for each of the first events, after `indent`. Safe for a terminal.
std::string format_story(const Story& story, const std::string& indent);

/// `105ms`, `12.5s` or `7:12.5`, as `--at` reads them.
std::string format_clock(Micros time);

}  // namespace retap
