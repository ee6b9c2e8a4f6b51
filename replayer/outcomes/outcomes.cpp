#include "outcomes/outcomes.hpp"

#include <algorithm>
#include <utility>

#include "trace/event_kinds.hpp"

namespace retap {
namespace {

class Gatherer {
 public:
  Gatherer(Outcomes& outcomes, Keep keep) : outcomes_(outcomes), keep_(keep) {}

  void add(const TraceFrame& frame) {
    clock_.add(frame);
    const Micros length = frame.time - std::exchange(last_time_, frame.time);
    if (frame.loading) return;
    if (keep_ != Keep::values) add_events(frame);
    if (keep_ != Keep::events) {
      for (const TraceValue& value : frame.values) {
        outcomes_.values[value.name].push_back({value.value, outcomes_.frames.size(), value.step});
      }
    }
    outcomes_.frames.push_back({frame.index, frame.time, clock_.play_time(frame.time), length});
  }

 private:
  void add_events(const TraceFrame& frame) {
    std::vector<PlayedEvent>& events = outcomes_.events;
    for (const TraceEvent& event : frame.events) {
      const PlayedEvent* cause = outcomes_.find(event.cause);
      EventId press = cause != nullptr ? cause->press : EventId::none;
      if (is_press(event)) press = event.id;
      // What a command causes reaches the trace after the game's later events.
      const bool in_order = events.empty() || events.back().id < event.id;
      events.insert(
          in_order ? events.end() : std::ranges::upper_bound(events, event.id, {}, &TraceEvent::id),
          {event, clock_.play_time(event.time), press});
    }
  }

  Outcomes& outcomes_;
  Keep keep_;
  PlayClock clock_;
  Micros last_time_{};
};

}  // namespace

const PlayedEvent* Outcomes::find(EventId id) const {
  const auto found = std::ranges::lower_bound(events, id, {}, &TraceEvent::id);
  return found != events.end() && found->id == id ? &*found : nullptr;
}

std::size_t Outcomes::frame_at(Micros at) const {
  const std::size_t index =
      std::ranges::lower_bound(frames, at, {}, &PlayedFrame::at) - frames.begin();
  return std::min(index, frames.size() - 1);
}

Micros Outcomes::span_of_frames(Micros at, std::size_t count) const {
  const auto span_from = [&](std::size_t first) {
    Micros span{};
    for (std::size_t index = first; index < std::min(first + count, frames.size()); ++index) {
      span += frames[index].length;
    }
    return span;
  };
  const std::size_t next = frame_at(at) + 1;
  return std::max(span_from(next - std::min(next, count)), span_from(next));
}

bool Outcomes::is_every_frame(std::size_t occurrences) const {
  return frames.size() >= 10 && occurrences * 10 >= frames.size() * 9;
}

Outcomes gather_outcomes(const std::function<RunSummary(const FrameObserver&)>& play, Keep keep) {
  Outcomes outcomes;
  Gatherer gatherer(outcomes, keep);
  try {
    outcomes.summary = play([&](const TraceFrame& frame) { gatherer.add(frame); });
  } catch (const RunFailure& failure) {
    if (outcomes.frames.empty()) throw;
    outcomes.failure = failure.what();
  }
  if (outcomes.frames.empty()) throw RunFailure("the game was still loading when the run ended");
  return outcomes;
}

}  // namespace retap
