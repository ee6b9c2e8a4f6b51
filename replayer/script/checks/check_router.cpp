#include "script/checks/check_router.hpp"

#include <algorithm>
#include <utility>

namespace retap::inline script {

void CheckRouter::begin(Check& check, RunView run) {
  run.history = &history_;
  const Needs needs = check.begin(run);
  if (!needs.events.empty()) {
    Listener* listener = &listeners_.emplace_back(Listener{&check});
    for (const EventPattern& event : needs.events) of_events_.add(event, listener);
  }
  if (needs.frames_from) without_time_.add(*needs.frames_from, &check);
  if (needs.frames_from_step) until_step_.emplace(*needs.frames_from_step, &check);
}

void CheckRouter::add(const TraceFrame& frame) {
  history_.begin_frame(frame);
  for (const TraceEvent& event : frame.events) {
    const auto tell = [&](Listener* listener) {
      if (std::exchange(listener->last, event.id) != event.id)
        listener->check->add_event(event, frame);
    };
    of_events_.each_match(event, tell);
  }

  const auto wake = [&](std::multimap<std::int64_t, Check*>& asleep, std::int64_t now) {
    while (!asleep.empty() && asleep.begin()->first <= now) {
      awake_.push_back(asleep.extract(asleep.begin()).mapped());
    }
  };
  without_time_.release(
      *waits_, [&](Micros time, Check* check) { until_time_.emplace(time.count(), check); });
  wake(until_time_, frame.time.count());
  if (frame.last_step) wake(until_step_, *frame.last_step);
  if (!in_band_.empty()) {
    for (const TraceValue& change : frame.values) wake_by(change);
  }
  std::erase_if(awake_, [&](Check* check) { return show(check, frame); });
  history_.end_frame(frame);
}

bool CheckRouter::show(Check* check, const TraceFrame& frame) {
  if (!check->add_frame(frame)) return true;
  const std::optional<QuietBand> band = check->quiet_band();
  if (!band) return false;
  Bounds& bounds = bounds_[std::string(band->name)];
  bounds.upper.emplace(band->high, check);
  bounds.lower.emplace(band->low, check);
  in_band_.insert(check);
  return true;
}

void CheckRouter::wake_by(const TraceValue& change) {
  const auto found = bounds_.find(change.name);
  if (found == bounds_.end()) return;
  const double* number = std::get_if<double>(&change.value);
  const auto wake = [&](auto& bounds) {
    while (!bounds.empty() &&
           (number == nullptr || !bounds.key_comp()(*number, bounds.begin()->first))) {
      Check* check = bounds.extract(bounds.begin()).mapped();
      if (in_band_.erase(check) != 0) awake_.push_back(check);
    }
  };
  wake(found->second.upper);
  wake(found->second.lower);
}

}  // namespace retap::inline script
