#include "why/obstacles.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "outcomes/outcomes.hpp"
#include "trace/event.hpp"

namespace retap {

namespace {

constexpr std::size_t kMostInterruptions = 8;

bool ends(const Sample& later, const Sample& start) {
  if (start.kind == SampleKind::blur) return later.kind == SampleKind::focus;
  return start.kind == SampleKind::unplug && later.kind == SampleKind::plug &&
         later.device == start.device;
}

std::string interruption_words(const Sample& start) {
  if (start.kind == SampleKind::blur) {
    return fmt::format("the game lost focus at {}, and without it nothing fires",
                       format_clock(start.time));
  }
  return fmt::format("{} {} at {}, which cancels what is held", device_name(start.device),
                     start.kind == SampleKind::gap ? "lost input" : "was unplugged",
                     format_clock(start.time));
}

SampleEdit without_sample(const Sample& removed) {
  return [=](const Sample& sample) {
    return sample.kind != removed.kind || sample.device != removed.device ||
           sample.device_time() != removed.device_time();
  };
}

}  // namespace

void Interruptions::add(const Sample& sample) {
  if (sample.kind >= SampleKind::plug && sample.kind != SampleKind::battery)
    changes_.push_back(sample);
}

std::vector<Obstacle> Interruptions::within(Micros from, Micros to) const {
  std::vector<Obstacle> obstacles;
  for (auto start = changes_.begin(); start != changes_.end() && start->time <= to; ++start) {
    if (start->kind == SampleKind::plug || start->kind == SampleKind::focus) continue;
    const auto end = start->kind == SampleKind::gap
                         ? start
                         : std::find_if(start, changes_.end(),
                                        [&](const Sample& later) { return ends(later, *start); });
    if (end != changes_.end() && end->time < from) continue;
    std::vector edits{without_sample(*start)};
    if (end != changes_.end()) edits.push_back(without_sample(*end));
    obstacles.push_back({interruption_words(*start), all_edits(std::move(edits))});
    if (obstacles.size() == kMostInterruptions) break;
  }
  return obstacles;
}

std::optional<Obstacle> stray_presses(const Outcomes& run,
                                      std::span<const IndexedEvent* const> steps) {
  const auto [first, last] = std::ranges::minmax(steps, {}, &IndexedEvent::id);
  std::string words;
  std::vector<SampleEdit> edits;
  for (const IndexedEvent& event : run.events) {
    if (event.id < first->id || event.id > last->id) continue;
    if (!is_press(event) || std::ranges::count(steps, event.name, &IndexedEvent::name) > 0)
      continue;
    const ControlRef& control = event.type.control;
    if (control.sector || control_type(control.parts[0]) != ControlType::button) continue;
    words += fmt::format("{}{} at {}", words.empty() ? "" : " and ", event.name,
                         format_clock(event.time));
    const IndexedEvent* release = run.events.release_of(event);
    edits.push_back(
        without_press(control, event.time, release != nullptr ? release->time : kNever));
  }
  if (edits.empty()) return std::nullopt;
  return Obstacle{words + " came between the sequence's steps, which breaks it",
                  all_edits(std::move(edits))};
}

SampleEdit all_edits(std::vector<SampleEdit> edits) {
  return [edits = std::move(edits)](Sample& sample) {
    return std::ranges::all_of(edits, [&](const SampleEdit& edit) { return edit(sample); });
  };
}

}  // namespace retap
