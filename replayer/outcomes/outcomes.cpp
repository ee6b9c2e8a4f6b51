#include "outcomes/outcomes.hpp"

#include <algorithm>

namespace retap {

std::span<const PlayedEvent> PlayedEvents::of(const TraceFrame& frame) {
  clock_.add(frame);
  events_.clear();
  played_frames_ = frame.loading ? 0 : played_frames_ + 1;
  if (frame.loading) return {};
  causes_.add(frame);
  for (const TraceEvent& event : frame.events) {
    events_.push_back({*causes_.find(event.id), clock_.play_time(event.time), played_frames_});
    events_.back().cause = event.cause;  // as the game gave it
  }
  return events_;
}

const PlayedEvent* Outcomes::find(EventId id) const {
  const auto found = std::ranges::lower_bound(events, id, {}, &TraceEvent::id);
  return found != events.end() && found->id == id ? &*found : nullptr;
}

Outcomes gather_outcomes(const PlayRun& play,
                         const std::function<bool(const PlayedEvent&)>& keeps) {
  Outcomes outcomes;
  PlayedEvents played;
  outcomes.summary = play([&](const TraceFrame& frame) {
    std::ranges::copy_if(played.of(frame), std::back_inserter(outcomes.events), keeps);
  });
  std::ranges::sort(outcomes.events, {}, &TraceEvent::id);
  return outcomes;
}

}  // namespace retap
