#include "expect/run_history.hpp"

#include <algorithm>
#include <utility>

namespace retap {
namespace {

constexpr std::int64_t kMostKeptInSegment = 1024;

std::int64_t segment_of(const std::set<std::int64_t>& cuts, std::int64_t place) {
  return *std::prev(cuts.upper_bound(place));
}

}  // namespace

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
  if (causes_) causes_->add(frame);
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
  if (event.stage == "input") add_to(inputs_, segment);
  if (event.stage != "drop") return;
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

}  // namespace retap
