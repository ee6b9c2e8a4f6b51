#include "script/waits.hpp"

#include <algorithm>

namespace retap::inline script {

Waits::Waits(const ScriptTest& test) {
  for (const TimedLine& line : test.lines) {
    const auto* wait = std::get_if<WaitStep>(&line.step);
    if (wait == nullptr) continue;
    if (line.at.anchor.empty()) {
      upcoming_.emplace(line.at.offset, watches_.size());
    } else if (const auto before = by_name_.find(line.at.anchor); before != by_name_.end()) {
      watches_[before->second].followers.push_back(watches_.size());
    }
    by_name_.emplace(wait->name, watches_.size());
    watches_.push_back({&line, wait});
  }
}

void Waits::add(const TraceFrame& frame) {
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
    met_.push_back(watch.wait->name);
    for (const std::size_t follower : watch.followers) {
      upcoming_.emplace(time_of(watches_[follower].line->at), follower);
    }
  }
  while (first_unmet_ < watches_.size() && watches_[first_unmet_].time != kNever) ++first_unmet_;
}

bool Waits::look(Watch& watch, const TraceFrame& frame) {
  const Micros start = time_of(watch.line->at);
  const Micros limit = start + watch.wait->within;
  // Of two waits in a row, the second is not met by the very event that met the first.
  const Watch* before = find(watch.line->at.anchor);
  const EventId used = before != nullptr ? before->event : EventId::none;
  for (const TraceEvent& event : frame.events) {
    if (event.id > used && event.time >= start && event.time <= limit &&
        watch.wait->event.matches(event)) {
      watch.event = event.id;
      watch.time = event.time;
      latest_ = std::max(latest_.value_or(event.time), event.time);
      return true;
    }
  }
  if (frame.time > limit) overdue_ = watch.line;
  return false;
}

const Waits::Watch* Waits::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : &watches_[found->second];
}

Micros Waits::time_of(const Moment& moment) const {
  if (moment.anchor.empty()) return moment.offset;
  const Watch* watch = find(moment.anchor);
  return watch == nullptr ? kNever : std::min(watch->time + moment.offset, kNever);
}

bool Waits::holds(const Period& period, Micros time) const {
  return (!period.from || time >= time_of(*period.from)) &&
         (!period.to || time < time_of(*period.to));
}

const TimedLine* Waits::first_unmet() const {
  if (overdue_ != nullptr) return overdue_;
  return first_unmet_ < watches_.size() ? watches_[first_unmet_].line : nullptr;
}

}  // namespace retap::inline script
