#include "trace/cause_index.hpp"

#include <algorithm>
#include <cassert>
#include <set>

namespace retap::inline trace {
namespace {

constexpr std::size_t kEventsRemembered = 50'000;
/// How long after a press a game may still be refusing it.
constexpr Micros kLongestDrop = std::chrono::milliseconds(250);

}  // namespace

void CauseIndex::tick(const TraceFrame& frame) {
  clock_.add(frame);
  played_frames_ = frame.loading ? 0 : played_frames_ + 1;
}

void CauseIndex::add(const TraceFrame& frame) {
  tick(frame);
  ++frames_;
  while (events_.size() > kEventsRemembered) events_.pop_front();
  for (const TraceEvent& event : frame.events) add(event);
}

std::span<const IndexedEvent> CauseIndex::add_played(const TraceFrame& frame) {
  frame.loading ? tick(frame) : add(frame);
  if (frame.loading) return {};
  of_last_frame_.clear();
  for (const TraceEvent& event : frame.events) of_last_frame_.push_back(*find(event.id));
  return of_last_frame_;
}

void CauseIndex::add(const TraceEvent& traced) {
  assert(traced.cause < traced.id);
  IndexedEvent event{traced, traced.cause};
  event.at = clock_.play_time(event.time);
  event.played_frame = played_frames_;
  if (event.origin == EventId::none && event.type.stage == EventStage::drop)
    event.origin = dropped_by(event);
  if (const IndexedEvent* origin = find(event.origin)) {
    event.press = origin->press;
    event.from_device = origin->from_device;
  }
  event.from_device |= is_from_device(event);
  if (is_press(event)) {
    const IndexedEvent* before = find(latest_without_action_);
    if (before != nullptr && before->name != event.name) rival_press_ = before->time;
    ++presses_;
    latest_[event.name] = latest_without_action_ = event.press = event.id;
    if (first_input_ == EventId::none) first_input_ = event.id;
  } else if (event.type.stage == EventStage::action && !closes_action(event)) {
    latest_[event.name] = event.id;
    if (event.press == latest_without_action_) latest_without_action_ = EventId::none;
  }
  keep(std::move(event));
}

void CauseIndex::keep(IndexedEvent event) {
  // What a command causes reaches the trace after the game's later events.
  const bool in_order = events_.empty() || events_.back().id < event.id;
  const auto place =
      in_order ? events_.end() : std::ranges::upper_bound(events_, event.id, {}, &TraceEvent::id);
  events_.insert(place, std::move(event));
}

/// A game with input code of its own drops actions that retap does not know.
EventId CauseIndex::dropped_by(const TraceEvent& drop) const {
  const auto named = latest_.find(drop.name);
  if (named != latest_.end()) return named->second;
  // Where two controls could own it, it excuses neither.
  return drop.time - rival_press_ > kLongestDrop ? latest_without_action_ : EventId::none;
}

const IndexedEvent* CauseIndex::find(EventId id) const {
  if (id == EventId::none) return nullptr;
  const auto found = std::ranges::lower_bound(events_, id, {}, &TraceEvent::id);
  return found != events_.end() && found->id == id ? &*found : nullptr;
}

Story CauseIndex::causes_of(const TraceEvent& event, std::size_t most) const {
  Story story;
  for (const TraceEvent* link = &event; link != nullptr && story.size() < most;
       link = find(link->cause)) {
    story.push_back(*link);
  }
  std::ranges::reverse(story);
  return story;
}

Story CauseIndex::effects_of(const TraceEvent& event) const {
  Story story{event};
  std::set<EventId> told{event.id};
  for (auto later = std::ranges::upper_bound(events_, event.id, {}, &TraceEvent::id);
       later != events_.end(); ++later) {
    if (!told.contains(later->cause)) continue;
    told.insert(later->id);
    story.push_back(*later);
  }
  return story;
}

const IndexedEvent* CauseIndex::release_of(const TraceEvent& press) const {
  const auto found =
      std::find_if(std::ranges::upper_bound(events_, press.id, {}, &TraceEvent::id), events_.end(),
                   [&](const IndexedEvent& event) {
                     return event.cause == press.id && event.type.stage == EventStage::input;
                   });
  return found == events_.end() ? nullptr : &*found;
}

EventId CauseIndex::find_origin(const IndexedEvent& event, EventId oldest,
                                const std::function<bool(EventId)>& is_wanted) const {
  for (EventId id = event.origin; id != EventId::none && id >= oldest;) {
    if (is_wanted(id)) return id;
    const IndexedEvent* link = find(id);
    id = link != nullptr ? link->origin : EventId::none;
  }
  return EventId::none;
}

const IndexedEvent* CauseIndex::latest(Micros at, Micros within,
                                       const std::function<bool(const TraceEvent&)>& counts) const {
  for (auto event = events_.rbegin(); event != events_.rend() && at - event->at <= within;
       ++event) {
    if (event->at <= at && counts(*event)) return &*event;
  }
  return nullptr;
}

}  // namespace retap::inline trace
