#include "why/obstacles.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "outcomes/story.hpp"
#include "trace/event_kinds.hpp"

namespace retap {

void Obstacles::add(const Sample& sample) {
  if (sample.kind == SampleKind::blur || sample.kind == SampleKind::focus ||
      sample.kind == SampleKind::unplug || sample.kind == SampleKind::gap) {
    changes_.push_back(sample);
  }
}

std::string Obstacles::interruption(Micros from, Micros to) const {
  const Sample* blur = nullptr;
  for (const Sample& change : changes_) {
    if (change.time > to || (blur != nullptr && change.time > from)) break;
    if (change.kind == SampleKind::blur || change.kind == SampleKind::focus) {
      blur = change.kind == SampleKind::blur ? &change : nullptr;
    } else if (change.time >= from) {
      return fmt::format("{} {} at {}, which cancels what is held", device_name(change.device),
                         change.kind == SampleKind::gap ? "lost input" : "was unplugged",
                         format_clock(change.time));
    }
  }
  if (blur == nullptr) return {};
  return fmt::format("the game lost focus at {}, and without it nothing fires",
                     format_clock(blur->time));
}

std::string stray_press_words(const Outcomes& run, std::span<const PlayedEvent* const> steps) {
  const auto [first, last] = std::ranges::minmax(steps, {}, &PlayedEvent::id);
  for (const PlayedEvent& event : run.events) {
    if (event.id < first->id || event.id > last->id) continue;
    if (!is_press(event) || std::ranges::count(steps, event.name, &PlayedEvent::name) > 0) continue;
    const ControlRef control = *parse_control(event.name);
    if (control.sector || control_type(control.parts[0]) != ControlType::button) continue;
    return fmt::format("{} at {} came between the sequence's steps, which breaks it", event.name,
                       format_clock(event.time));
  }
  return {};
}

}  // namespace retap
