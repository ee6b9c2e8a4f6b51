#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "outcomes/play_clock.hpp"
#include "run/run.hpp"
#include "trace/cause_index.hpp"

namespace retap {

struct PlayedEvent : IndexedEvent {
  Micros at{};                    ///< its play time
  std::int64_t played_frame = 0;  ///< counted from the last sync point
};

/// Gives the events of a run their play times and their presses, as its frames stream by.
class PlayedEvents {
 public:
  /// Valid until the next call. A loading frame has none.
  std::span<const PlayedEvent> of(const TraceFrame& frame);

  [[nodiscard]] const PlayClock& clock() const { return clock_; }
  [[nodiscard]] const CauseIndex& causes() const { return causes_; }

 private:
  PlayClock clock_;
  CauseIndex causes_;
  std::int64_t played_frames_ = 0;
  std::vector<PlayedEvent> events_;
};

/// Runs with the observer that it is given.
using PlayRun = std::function<RunSummary(const FrameObserver&)>;

/// Some of the events of one run, kept for analyses that look back and forth.
struct Outcomes {
  std::vector<PlayedEvent> events;  ///< by id
  RunSummary summary;

  [[nodiscard]] const PlayedEvent* find(EventId id) const;
};

/// Throws what `play` does.
Outcomes gather_outcomes(const PlayRun& play, const std::function<bool(const PlayedEvent&)>& keeps);

}  // namespace retap
