#include "outcomes/story.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/quoting.hpp"
#include "base/wording.hpp"
#include "trace/trace_text.hpp"

namespace retap {
namespace {

constexpr std::size_t kRowsInStory = 12;

}  // namespace

Story causes_of(const Outcomes& run, const TraceEvent& event) {
  Story story;
  for (const TraceEvent* link = &event; link != nullptr; link = run.find(link->cause)) {
    story.push_back(*link);
  }
  std::ranges::reverse(story);
  return story;
}

Story effects_of(const Outcomes& run, const TraceEvent& event) {
  Story story{event};
  std::set<EventId> told{event.id};
  for (auto later = std::ranges::upper_bound(run.events, event.id, {}, &TraceEvent::id);
       later != run.events.end(); ++later) {
    if (!told.contains(later->cause)) continue;
    told.insert(later->id);
    story.push_back(*later);
  }
  return story;
}

const PlayedEvent* same_press(const Outcomes& run, const PlayedEvent& press) {
  const auto found = std::ranges::find_if(run.events, [&](const PlayedEvent& event) {
    return event.at == press.at && event.press == event.id && event.name == press.name;
  });
  return found == run.events.end() ? nullptr : &*found;
}

const PlayedEvent* latest_press(std::span<const PlayedEvent> events, Micros at, Micros within,
                                const std::function<bool(const TraceEvent&)>& counts) {
  for (auto event = events.rbegin(); event != events.rend() && at - event->at <= within; ++event) {
    if (event->at <= at && counts(*event)) return &*event;
  }
  return nullptr;
}

const PlayedEvent* release_of(const Outcomes& run, const TraceEvent& press) {
  const auto found = std::find_if(
      std::ranges::upper_bound(run.events, press.id, {}, &TraceEvent::id), run.events.end(),
      [&](const PlayedEvent& event) { return event.cause == press.id && event.stage == "input"; });
  return found == run.events.end() ? nullptr : &*found;
}

std::string unseen_press_words(const Outcomes& run, const TraceEvent& press) {
  const PlayedEvent* release = release_of(run, press);
  if (release == nullptr || release->frame != press.frame || press.frame == 0) return {};
  return fmt::format("{} was down for {}, between frames {} and {}: no frame saw it down",
                     press.name, format_time(release->time - press.time), press.frame - 1,
                     press.frame);
}

std::string format_story(const Story& story, const std::string& indent) {
  std::vector<TableRow> rows;
  for (const TraceEvent& event : story) {
    if (rows.size() == kRowsInStory) break;
    rows.push_back({fmt::format("frame {}", event.frame), format_clock(event.time),
                    rows.empty() ? "" : "+" + format_time(event.time - story.front().time),
                    printable(format_event(event))});
  }
  if (story.size() > rows.size()) {
    rows.push_back({"", "", "", fmt::format("({} more)", story.size() - rows.size())});
  }
  return format_table(rows, indent);
}

std::string format_clock(Micros time) {
  using namespace std::chrono_literals;
  if (time < 1min) return format_time(time);
  std::string fraction = fmt::format(".{:06}", (time % 1s).count());
  fraction.erase(fraction.find_last_not_of("0.") + 1);
  return fmt::format("{}:{:02}{}", time / 1min, time % 1min / 1s, fraction);
}

}  // namespace retap
