#include "compare/event_matching.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "trace/event_kinds.hpp"
#include "trace/trace_text.hpp"

namespace retap {
namespace {

using Occurrences = std::vector<const PlayedEvent*>;

/// The events of one name that have no partner yet.
struct Unmatched {
  Occurrences in_reference;
  Occurrences in_run;
};

void match_by_press(const RunPair& pair, Unmatched& left, std::vector<EventMatch>& matches) {
  const auto key_of = [](const Outcomes& run, const PlayedEvent& event) {
    const PlayedEvent& press = *run.find(event.press);
    return std::pair<Micros, std::string_view>(press.at, press.name);
  };
  std::map<std::pair<Micros, std::string_view>, std::deque<const PlayedEvent**>> waiting;
  for (const PlayedEvent*& event : left.in_run) {
    if (event->press != EventId::none) waiting[key_of(pair.run, *event)].push_back(&event);
  }
  for (const PlayedEvent*& event : left.in_reference) {
    if (event->press == EventId::none) continue;
    const auto partners = waiting.find(key_of(pair.reference, *event));
    if (partners == waiting.end() || partners->second.empty()) continue;
    matches.push_back(
        {std::exchange(event, nullptr), std::exchange(*partners->second.front(), nullptr)});
    partners->second.pop_front();
  }
  std::erase(left.in_reference, nullptr);
  std::erase(left.in_run, nullptr);
}

/// As many in each run, with no press to tell them apart, are the same events wherever they lie.
bool match_in_order(const Unmatched& left, std::vector<EventMatch>& matches) {
  if (left.in_reference.size() != left.in_run.size()) return false;
  const auto has_press = [](const PlayedEvent* event) { return event->press != EventId::none; };
  if (std::ranges::any_of(left.in_reference, has_press)) return false;
  for (std::size_t index = 0; index < left.in_run.size(); ++index) {
    matches.push_back({left.in_reference[index], left.in_run[index]});
  }
  return true;
}

void match_by_time(const RunPair& pair, const Unmatched& left, std::vector<EventMatch>& matches) {
  auto ours = left.in_reference.begin();
  auto theirs = left.in_run.begin();
  while (ours != left.in_reference.end() && theirs != left.in_run.end()) {
    const Micros shift = (*theirs)->at - (*ours)->at;
    if (std::chrono::abs(shift) <= pair.span_of_frames((*ours)->at, kFramesOfSlack)) {
      matches.push_back({*ours++, *theirs++});
    } else if (shift > Micros{0}) {
      matches.push_back({*ours++, nullptr});
    } else {
      matches.push_back({nullptr, *theirs++});
    }
  }
  for (; ours != left.in_reference.end(); ++ours) matches.push_back({*ours, nullptr});
  for (; theirs != left.in_run.end(); ++theirs) matches.push_back({nullptr, *theirs});
}

}  // namespace

std::vector<EventMatch> match_events(const RunPair& pair) {
  std::map<std::string, Unmatched> by_name;
  const auto sort_out = [&](const Outcomes& run, Occurrences Unmatched::*side) {
    for (const PlayedEvent& event : run.events) {
      if (is_from_device(event) || pair.likeness.ignored.contains(event.full_name()) ||
          pair.likeness.ignored.contains(event.stage + ":")) {
        continue;
      }
      // An output's levels may follow a value, which no two schedules read alike.
      const bool with_detail = pair.likeness.frames || event.stage == "drop";
      (by_name[with_detail ? format_event(event) : event.full_name()].*side).push_back(&event);
    }
  };
  sort_out(pair.reference, &Unmatched::in_reference);
  sort_out(pair.run, &Unmatched::in_run);

  std::vector<EventMatch> matches;
  for (auto& [name, left] : by_name) {
    if (!pair.likeness.frames && pair.reference.is_every_frame(left.in_reference.size()) &&
        pair.run.is_every_frame(left.in_run.size())) {
      continue;
    }
    match_by_press(pair, left, matches);
    if (!match_in_order(left, matches)) match_by_time(pair, left, matches);
  }
  std::ranges::sort(matches, {}, [](const EventMatch& match) {
    return std::pair(match.either().at, match.either().id);
  });
  return matches;
}

}  // namespace retap
