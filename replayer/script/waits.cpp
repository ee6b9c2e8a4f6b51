#include "script/waits.hpp"

#include <algorithm>

namespace retap::inline script {

Waits::Waits(const ScriptTest& test) {
  const auto note_frames = [&](const std::vector<Moment>& times) {
    for (const Moment& time : times) {
      if (time.anchor.frame) frames_.try_emplace(*time.anchor.frame);
    }
  };
  for (const Expectation& expectation : test.expectations)
    note_frames(mentions_of(expectation.claim).times);
  for (const TimedLine& line : test.lines) {
    if (!follows_run(line)) continue;
    note_frames(times_of(line));
    const auto* wait = std::get_if<WaitStep>(&line.step);
    if (wait == nullptr) continue;
    if (line.at.anchor.empty()) {
      upcoming_.emplace(line.at.offset, watches_.size());
    } else {
      followers_.emplace(line.at.anchor, watches_.size());
    }
    if (const auto* condition = std::get_if<Condition>(&wait->awaited))
      values_.try_emplace(condition->name);
    by_name_.emplace(wait->name, watches_.size());
    watches_.push_back({&line, wait});
  }
}

void Waits::add(const TraceFrame& frame) {
  if (const auto named = frames_.find(frame.index); named != frames_.end()) {
    const Micros first_edge = frame.index == 0 ? Micros{0} : frame.time;
    named->second = {frame_before_ ? *frame_before_ + Micros{1} : first_edge, frame.time};
    note_anchor({.frame = static_cast<std::int32_t>(frame.index)});
  }
  for (std::size_t index = 0; !values_.empty() && index < frame.values.size(); ++index) {
    const TraceValue& change = frame.values[index];
    if (const auto kept = values_.find(change.name); kept != values_.end())
      kept->second = change.value;
  }
  // In the file's order. One that is met may begin a later one within the same frame.
  for (std::size_t next = 0; overdue_ == nullptr; ++next) {
    while (!upcoming_.empty() && upcoming_.begin()->first <= frame.time) {
      under_way_.insert(upcoming_.extract(upcoming_.begin()).mapped());
    }
    const auto found = under_way_.lower_bound(next);
    if (found == under_way_.end()) break;
    Watch& watch = watches_[next = *found];
    if (!look(watch, frame)) continue;
    under_way_.erase(found);
    latest_ = std::max(latest_.value_or(watch.time), watch.time);
    note_anchor({watch.wait->name});
  }
  while (first_unmet_ < watches_.size() && watches_[first_unmet_].time != kNever) ++first_unmet_;
  frame_before_ = frame.time;
}

void Waits::note_anchor(Anchor anchor) {
  for (auto [follower, end] = followers_.equal_range(anchor); follower != end; ++follower)
    upcoming_.emplace(edge_of(watches_[follower->second].line->at), follower->second);
  met_.push_back(std::move(anchor));
}

bool Waits::look(Watch& watch, const TraceFrame& frame) {
  const Micros start = edge_of(watch.line->at);
  const Micros limit = time_of(watch.line->at) + watch.wait->within;
  if (const auto* pattern = std::get_if<EventPattern>(&watch.wait->awaited)) {
    // Of two waits in a row, the second is not met by the very event that met the first.
    const Watch* before = find(watch.line->at.anchor.wait);
    const EventId used = before != nullptr ? before->event : EventId::none;
    for (const TraceEvent& event : frame.events) {
      if (event.id > used && event.time >= start && event.time <= limit &&
          pattern->matches(event)) {
        watch.event = event.id;
        watch.time = event.time;
        return true;
      }
    }
  } else if (frame.time <= limit && holds_in(frame, start, watch)) {
    watch.time = frame.time;
    return true;
  }
  if (frame.time > limit) overdue_ = &watch;
  return false;
}

bool Waits::holds_in(const TraceFrame& frame, Micros start, Watch& watch) const {
  const auto& condition = std::get<Condition>(watch.wait->awaited);
  watch.value = values_.at(condition.name);
  if (watch.value && condition.holds_for(*watch.value)) return true;
  // The fixed steps of the wait's first frame may lie before its start.
  return start <= frame_before_.value_or(Micros{0}) + Micros{1} &&
         std::ranges::any_of(frame.values, [&](const TraceValue& change) {
           return change.step && change.name == condition.name && condition.holds_for(change.value);
         });
}

const Waits::Watch* Waits::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : &watches_[found->second];
}

Micros Waits::time_of(const Moment& moment) const {
  if (moment.anchor.empty()) return moment.offset;
  Micros anchor = kNever;
  if (!moment.anchor.frame) {
    if (const Watch* watch = find(moment.anchor.wait)) anchor = watch->time;
  } else if (const auto named = frames_.find(*moment.anchor.frame); named != frames_.end()) {
    anchor = named->second.time;
  }
  return std::min(anchor + moment.offset, kNever);
}

Micros Waits::edge_of(const Moment& moment) const {
  const bool is_frame = moment.anchor.frame && moment.offset == Micros{0};
  const auto named = is_frame ? frames_.find(*moment.anchor.frame) : frames_.end();
  return named != frames_.end() ? named->second.edge : time_of(moment);
}

bool Waits::holds(const Period& period, Micros time) const {
  return (!period.from || time >= edge_of(*period.from)) &&
         (!period.to || time < edge_of(*period.to));
}

const TimedLine* Waits::first_unmet() const {
  if (overdue_ != nullptr) return overdue_->line;
  return first_unmet_ < watches_.size() ? watches_[first_unmet_].line : nullptr;
}

std::optional<Value> Waits::unmet_value() const {
  return (overdue_ != nullptr ? *overdue_ : watches_.at(first_unmet_)).value;
}

}  // namespace retap::inline script
