#include "compare/first_difference.hpp"

#include <algorithm>

#include "compare/event_matching.hpp"
#include "trace/event.hpp"

namespace retap {
namespace {

/// How long before a difference that has no causes a press is still worth showing.
constexpr Micros kRecent{1'000'000};

/// All that came of the press in this run, and the event itself if the press is not its cause.
Story story_in(const Outcomes& run, const IndexedEvent* press, EventId event_id) {
  const IndexedEvent* own_press = press != nullptr ? same_press(run, *press) : nullptr;
  Story story = own_press != nullptr ? run.events.effects_of(*own_press) : Story{};
  if (const IndexedEvent* event = run.events.find(event_id)) {
    for (const TraceEvent& link : run.events.causes_of(*event)) {
      if (std::ranges::count(story, link.id, &TraceEvent::id) == 0) story.push_back(link);
    }
  }
  std::ranges::sort(story, {}, &TraceEvent::id);
  return story;
}

Outcomes outcomes_around(const StoredRun& run, Micros at) {
  return gather_outcomes(
      [&](const FrameObserver& observer) { return run.play_again(observer); },
      [&](const IndexedEvent& event) { return std::chrono::abs(event.at - at) <= kLongestShift; });
}

}  // namespace

void explain_difference(const RunPair& pair, FirstDifference& first) {
  const Difference& difference = first.difference;
  const Outcomes reference = outcomes_around(pair.reference, difference.at);
  const Outcomes run = outcomes_around(pair.run, difference.at);
  const bool in_reference = difference.in_run == EventId::none;
  const Outcomes& holder = in_reference ? reference : run;
  const IndexedEvent* event =
      holder.events.find(in_reference ? difference.in_reference : difference.in_run);
  const IndexedEvent* press = event != nullptr ? holder.events.find(event->press) : nullptr;
  if (event == nullptr || event->press == EventId::none) {
    press = holder.events.latest(difference.at, kRecent, is_press);
    if (press != nullptr) first.remark = "No press is known to cause it; this is the latest one.";
  }
  first.in_reference = story_in(reference, press, difference.in_reference);
  first.in_run = story_in(run, press, difference.in_run);

  if (press == nullptr ||
      (difference.in_run != EventId::none) == (difference.in_reference != EventId::none))
    return;
  const bool lacks_in_run = in_reference || event->type.stage == EventStage::drop;
  const Outcomes& lacking = lacks_in_run ? run : reference;
  if (const IndexedEvent* own_press = same_press(lacking, *press)) {
    const std::string unseen = unseen_press_words(lacking, *own_press);
    if (!unseen.empty()) first.remark = "Where it is lost, " + unseen + ".";
  }
}

}  // namespace retap
