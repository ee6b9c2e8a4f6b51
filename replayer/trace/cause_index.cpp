#include "trace/cause_index.hpp"

#include <algorithm>

#include "trace/event_kinds.hpp"

namespace retap {
namespace {

constexpr std::size_t kEventsRemembered = 50'000;

}  // namespace

void CauseIndex::add(const TraceFrame& frame) {
  ++frames_;
  while (events_.size() > kEventsRemembered) events_.pop_front();
  for (const TraceEvent& event : frame.events) add(IndexedEvent{event});
}

void CauseIndex::add(IndexedEvent event) {
  if (event.cause == EventId::none && event.stage == "drop") event.cause = dropped_by(event);
  if (const IndexedEvent* cause = find(event.cause)) {
    event.press = cause->press;
    event.from_device = cause->from_device;
  }
  event.from_device |= is_from_device(event);
  if (is_press(event)) {
    latest_[event.name] = latest_without_action_ = event.press = event.id;
    if (first_input_ == EventId::none) first_input_ = event.id;
  } else if (event.stage == "action" && !closes_action(event)) {
    latest_[event.name] = event.id;
    if (event.press == latest_without_action_) latest_without_action_ = EventId::none;
  }
  // What a command causes reaches the trace after the game's later events.
  const bool in_order = events_.empty() || events_.back().id < event.id;
  const auto place =
      in_order ? events_.end() : std::ranges::upper_bound(events_, event.id, {}, &TraceEvent::id);
  events_.insert(place, std::move(event));
}

/// A game with input code of its own drops actions that retap does not know.
EventId CauseIndex::dropped_by(const TraceEvent& drop) const {
  const auto named = latest_.find(drop.name);
  return named != latest_.end() ? named->second : latest_without_action_;
}

const IndexedEvent* CauseIndex::find(EventId id) const {
  if (id == EventId::none) return nullptr;
  const auto found = std::ranges::lower_bound(events_, id, {}, &TraceEvent::id);
  return found != events_.end() && found->id == id ? &*found : nullptr;
}

}  // namespace retap
