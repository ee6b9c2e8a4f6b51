#include "analyses/outcomes/outcomes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/quoting.hpp"
#include "base/wording.hpp"
#include "trace/format.hpp"

namespace retap::inline analyses {
namespace {

constexpr std::size_t kRowsInStory = 12;

}  // namespace

Outcomes gather_outcomes(const PlayRun& play,
                         const std::function<bool(const IndexedEvent&)>& keeps) {
  Outcomes outcomes;
  CauseIndex all;
  outcomes.summary = play([&](const TraceFrame& frame) {
    for (const IndexedEvent& event : all.add_played(frame)) {
      if (keeps(event)) outcomes.events.keep(event);
    }
  });
  return outcomes;
}

const IndexedEvent* same_press(const Outcomes& run, const IndexedEvent& press) {
  const auto found = std::ranges::find_if(run.events, [&](const IndexedEvent& event) {
    return event.at == press.at && event.press == event.id && event.name == press.name;
  });
  return found == run.events.end() ? nullptr : &*found;
}

std::string unseen_press_words(const Outcomes& run, const TraceEvent& press) {
  const IndexedEvent* release = run.events.release_of(press);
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

}  // namespace retap::inline analyses
