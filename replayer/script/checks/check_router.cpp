#include "script/checks/check_router.hpp"

#include <algorithm>
#include <utility>

namespace retap {

void CheckRouter::begin(Check& check, RunView run) {
  run.history = &history_;
  const Needs needs = check.begin(run);
  if (!needs.events.empty()) {
    Listener* listener = &listeners_.emplace_back(Listener{&check});
    for (const EventPattern& event : needs.events) of_events_.add(event, listener);
    if (needs.drops) of_drops_.push_back(listener);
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
    if (!of_drops_.empty() && event.type.stage == EventStage::drop)
      std::ranges::for_each(of_drops_, tell);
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
  std::erase_if(awake_, [&](Check* check) { return !check->add_frame(frame); });
  history_.end_frame(frame);
}

}  // namespace retap
