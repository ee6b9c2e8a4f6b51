#include "script/waits.hpp"

#include <algorithm>

namespace retap {

Waits::Waits(const ScriptTest& test) {
  for (const TimedLine& line : test.lines) {
    if (const auto* wait = std::get_if<WaitStep>(&line.step)) watches_.push_back({&line, wait});
  }
}

void Waits::add(const TraceFrame& frame) {
  for (Watch& watch : watches_) {
    if (watch.time == kNever && overdue_ == nullptr) look(watch, frame);
  }
}

void Waits::look(Watch& watch, const TraceFrame& frame) {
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
      return;
    }
  }
  if (frame.time > limit) overdue_ = watch.line;
}

const Waits::Watch* Waits::find(const std::string& name) const {
  const auto found =
      std::ranges::find_if(watches_, [&](const Watch& watch) { return watch.wait->name == name; });
  return found == watches_.end() ? nullptr : &*found;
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
  const auto unmet = std::ranges::find(watches_, kNever, &Watch::time);
  return unmet == watches_.end() ? nullptr : unmet->line;
}

}  // namespace retap
