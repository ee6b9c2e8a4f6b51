#include "script/checks/run_history.hpp"

#include <algorithm>
#include <utility>

#include "script/format_script.hpp"
#include "trace/format.hpp"

namespace retap::inline script {
namespace {

constexpr std::int64_t kMostKeptInSegment = 1024;

std::int64_t segment_of(const std::set<std::int64_t>& cuts, std::int64_t place) {
  return *std::prev(cuts.upper_bound(place));
}

}  // namespace

void Clue::consider(const TraceEvent& event, const EventPattern& missing, Micros due) {
  int strength = event.type.stage == EventStage::input ? 1 : 0;
  if (event.type.stage == EventStage::drop) strength = missing.name.starts_with(event.name) ? 3 : 2;
  if (strength == 0 || strength < strength_) return;
  if (strength == strength_ && abs(event.time - due) >= abs(event_->time - due)) return;
  strength_ = strength;
  event_ = event;
}

Focus Clue::focus(Micros otherwise) const {
  return event_ ? focus_on(*event_) : Focus{.time = otherwise};
}

std::string Clue::words() const { return is_drop() ? "; there was " + event_words(*event_) : ""; }

void Tally::keep_first(std::int64_t count) { kept_ = std::clamp(count, kept_, kMostKeptInSegment); }

void Tally::add(std::int64_t segment, const std::shared_ptr<const TraceEvent>& event) {
  Segment& counted = segments_[segment];
  if (++counted.count <= kept_) counted.first.push_back(event);
  counted.last = event;
}

void Tally::sum_up() {
  for (auto& [start, segment] : segments_) {
    segment.count_before = std::exchange(total_, total_ + segment.count);
  }
}

std::int64_t Tally::count(Span span) const {
  const auto count_before = [&](std::int64_t cut) {
    const auto next = segments_.lower_bound(cut);
    return next == segments_.end() ? total_ : next->second.count_before;
  };
  return std::max<std::int64_t>(count_before(span.to) - count_before(span.from), 0);
}

const TraceEvent* Tally::last(Span span) const {
  return count(span) == 0 ? nullptr : std::prev(segments_.lower_bound(span.to))->second.last.get();
}

std::vector<const TraceEvent*> Tally::first(Span span, std::int64_t count) const {
  std::vector<const TraceEvent*> events;
  count = std::min(count, kept_);
  for (auto segment = segments_.lower_bound(span.from);
       segment != segments_.end() && segment->first < span.to; ++segment) {
    for (const auto& event : segment->second.first) {
      if (std::ssize(events) == count) return events;
      events.push_back(event.get());
    }
  }
  return events;
}

Tally& RunHistory::tally(const EventPattern& event, const std::string& reason, bool by_frame) {
  const auto [entry, is_new] = tallies_.try_emplace({event.stage, event.name, reason, by_frame});
  if (is_new) counters_.add(event, {&entry->second, reason, by_frame});
  return entry->second;
}

void RunHistory::begin_frame(const TraceFrame& frame) {
  if (!last_frame_) first_frame_ = frame.index;
  coming_cuts_.release(*waits_,
                       [&](Micros time, int /*none*/) { time_cuts_.insert(time.count()); });
  segments_with_frames_.insert(segments_with_frames_.end(),
                               segment_of(time_cuts_, frame.time.count()));
  for (const TraceEvent& event : frame.events) count(event);
  if (!sequences_.empty() && !frame.loading) extend_sequences(frame);
  if (!pairings_.empty()) pair_up(frame);
}

std::shared_ptr<const EventSequence> RunHistory::sequence(const std::vector<EventPattern>& events) {
  std::string key;
  for (const EventPattern& event : events) key += format_event_pattern(event) + ' ';
  std::shared_ptr<EventSequence>& shared = sequences_[key];
  if (shared) return shared;
  shared = std::make_shared<EventSequence>();
  for (const EventPattern& event : events) sequences_by_event_.add(event, shared.get());
  return shared;
}

void RunHistory::extend_sequences(const TraceFrame& frame) {
  for (const TraceEvent& event : frame.events) {
    sequences_by_event_.each_match(event, [&](EventSequence* sequence) {
      if (!sequence->items.empty() && sequence->items.back().id == event.id) return;
      const std::string& name =
          *sequence->names.insert(format_event_pattern({event.stage, event.name})).first;
      sequence->items.push_back({&name, event.frame, event.time, event.id});
      sequence->hash = fnv1a(name + ' ', sequence->hash);
    });
  }
}

const Pairs& RunHistory::pairs(const EventPattern& from, const EventPattern& to,
                               const std::vector<Condition>& conditions) {
  for (const Condition& condition : conditions) value(condition.name);
  const auto matcher = [](const EventPattern& pattern) {
    return [pattern](const TraceEvent& event) { return pattern.matches(event); };
  };
  const auto [entry, is_new] = pairings_.try_emplace(
      {format_event_pattern(from), format_event_pattern(to), format_all_of(conditions)},
      SharedPairing{Pairing(matcher(from), matcher(to), causes_), conditions});
  if (is_new) {
    pairings_by_event_.add(from, &entry->second);
    pairings_by_event_.add(to, &entry->second);
  }
  return entry->second.result;
}

bool RunHistory::held(const Condition& condition) const {
  const std::optional<Value>& before = values_.at(condition.name);
  return before && condition.holds_for(*before);
}

void RunHistory::pair_up(const TraceFrame& frame) {
  causes_.add(frame);
  for (const TraceEvent& event : frame.events) {
    const auto tell = [&](SharedPairing* shared) {
      if (std::exchange(shared->last, event.id) == event.id) return;
      const bool is_kept = std::ranges::all_of(
          shared->conditions, [&](const Condition& condition) { return held(condition); });
      shared->pairing.add(event, frame.time, is_kept);
    };
    pairings_by_event_.each_match(event, tell);
    if (event.type.stage != EventStage::drop) continue;
    for (auto& [events, shared] : pairings_) tell(&shared);
  }
}

void RunHistory::count(const TraceEvent& event) {
  const std::int64_t segment = segment_of(time_cuts_, event.time.count());
  std::shared_ptr<const TraceEvent> copy;
  const auto add_to = [&](Tally& tally, std::int64_t place) {
    if (!copy) copy = std::make_shared<const TraceEvent>(event);
    tally.add(place, copy);
  };
  counters_.each_match(event, [&](const Counter& counter) {
    if (!counter.reason.empty() && counter.reason != event.detail) return;
    add_to(*counter.tally, counter.by_frame ? segment_of(frame_cuts_, event.frame) : segment);
  });
  if (event.type.stage == EventStage::input) add_to(inputs_, segment);
  if (event.type.stage != EventStage::drop) return;
  add_to(drops_, segment);
  add_to(drops_by_name_[event.name], segment);
}

void RunHistory::end_frame(const TraceFrame& frame) {
  last_frame_ = {frame.index, frame.time, frame.last_step};
  if (values_.empty()) return;
  for (const TraceValue& change : frame.values) {
    if (const auto kept = values_.find(change.name); kept != values_.end())
      kept->second = change.value;
  }
}

void RunHistory::finish() {
  for (auto& [key, tally] : tallies_) tally.sum_up();
  for (auto& [name, tally] : drops_by_name_) tally.sum_up();
  for (auto& [events, shared] : pairings_) shared.result = shared.pairing.result();
  inputs_.sum_up();
  drops_.sum_up();
}

bool RunHistory::has_frame_in(Span times) const {
  const auto segment = segments_with_frames_.lower_bound(times.from);
  return segment != segments_with_frames_.end() && *segment < times.to;
}

Clue RunHistory::clue(const EventPattern& missing, Span times, Micros due) const {
  Clue clue;
  const auto consider = [&](const Tally& tally) {
    if (const TraceEvent* before = tally.last({times.from, due.count()})) {
      clue.consider(*before, missing, due);
    }
    for (const TraceEvent* after : tally.first({due.count(), times.to}, 1)) {
      clue.consider(*after, missing, due);
    }
  };
  consider(inputs_);
  consider(drops_);
  for (std::size_t length = 1; length <= missing.name.size(); ++length) {
    const auto named = drops_by_name_.find(std::string_view(missing.name).substr(0, length));
    if (named != drops_by_name_.end()) consider(named->second);
  }
  return clue;
}

}  // namespace retap::inline script
