#include "analyses/why/obstacles.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "analyses/outcomes/outcomes.hpp"
#include "support/control_sets.hpp"
#include "trace/bindings_in_trace.hpp"
#include "trace/event.hpp"
#include "trace/format.hpp"

namespace retap::inline analyses {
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

/// Less than this share of the way to a press is drift, and no attempt at one.
constexpr double kLeastAttempt = 0.2;

using Deflection = std::array<double, 4>;

/// How far a position goes towards pressing the control.
double depth_of(const ControlRef& control, const Deflection& position) {
  if (control.count == 1) return position[0];
  const long eighths = std::lround(std::atan2(position[1], position[0]) * 4 / std::numbers::pi);
  if (control.sector && static_cast<Sector>((eighths + 8) % 8) != control.sector) return 0;
  return std::hypot(position[0], position[1], position[2]);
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
    obstacles.push_back(
        {interruption_words(*start), all_edits(std::move(edits)), start->device_time()});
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
    const auto is_read_from_it = [&](const IndexedEvent* step) {
      return has_side(step->type.control, control.parts[0]);
    };
    if (std::ranges::any_of(steps, is_read_from_it)) continue;
    words += fmt::format("{}{} at {}", words.empty() ? "" : " and ", event.name,
                         format_clock(event.time));
    const IndexedEvent* release = run.events.release_of(event);
    edits.push_back(
        without_press({control, event.time, release != nullptr ? release->time : kNever}));
  }
  if (edits.empty()) return std::nullopt;
  return Obstacle{words + " came between the sequence's steps, which breaks it",
                  all_edits(std::move(edits)), first->time};
}

SampleEdit all_edits(std::vector<SampleEdit> edits) {
  return [edits = std::move(edits)](Sample& sample) {
    return std::ranges::all_of(edits, [&](const SampleEdit& edit) { return edit(sample); });
  };
}

void Travel::add(const Sample& sample) {
  if (sample.kind != SampleKind::value || control_type(sample.control) != ControlType::absolute)
    return;
  if (sample.time < from_) {
    before_[{sample.device, sample.control}] = sample;
  } else if (sample.time <= to_) {
    within_.push_back(sample);
  }
}

Travel::Peak Travel::peak_of(const ControlRef& bound) const {
  std::map<DeviceId, Deflection> positions;
  const auto follow = [&](const Sample& sample) {
    const std::size_t part = std::ranges::find(bound.parts, sample.control) - bound.parts.begin();
    if (part < bound.count) positions[sample.device][part] = sample.value.to_double();
  };
  Peak peak{bound};
  const auto measure = [&](Micros time) {
    for (const auto& [device, position] : positions) {
      ControlRef control = bound;
      control.device = device;
      const double depth = depth_of(control, position);
      if (binding_covers(bound, control) && depth > peak.depth) peak = {control, depth, time};
    }
  };
  for (const auto& [axis, sample] : before_) follow(sample);
  // The samples of one instant apply together.
  Micros now = from_;
  for (const Sample& sample : within_) {
    if (sample.time != now) measure(std::exchange(now, sample.time));
    follow(sample);
  }
  measure(now);
  return peak;
}

std::optional<Obstacle> Travel::short_press(const AnalogButton& button, const Outcomes& run) const {
  const Peak peak = peak_of(button.control);
  const double press = button.press.to_double();
  const std::string name = control_name(peak.control);
  const auto is_down_in_span = [&](const IndexedEvent& event) {
    if (event.press != event.id || event.name != name || event.time > to_) return false;
    const IndexedEvent* release = run.events.release_of(event);
    return release == nullptr || release->time >= from_;
  };
  const bool pressed =
      button.filtered ? std::ranges::any_of(run.events, is_down_in_span) : peak.depth >= press;
  if (pressed || peak.depth < press * kLeastAttempt) return std::nullopt;

  Micros from = from_;
  for (const auto& [axis, sample] : before_) {
    if (is_sample_of(peak.control, sample)) from = std::min(from, sample.time);
  }
  const auto push_all_the_way = [peak, from, to = to_](Sample& sample) {
    if (!is_sample_of(peak.control, sample) || sample.time < from || sample.time > to) return true;
    const double factor = 1 / std::max(peak.depth, std::abs(sample.value.to_double()));
    sample.value = Fixed::from_double(sample.value.to_double() * factor);
    sample.raw =
        static_cast<std::int32_t>(std::clamp<double>(sample.raw * factor, INT32_MIN, INT32_MAX));
    return true;
  };
  // Rounded down, so that what fell short never reads as enough.
  return Obstacle{fmt::format("{} went only to {:g}, at {}, and presses {} {:g}", name,
                              std::floor(peak.depth * 1000 + 1e-6) / 1000, format_clock(peak.time),
                              button.filtered ? "where its filters give" : "at", press),
                  push_all_the_way, from, from};
}

}  // namespace retap::inline analyses
