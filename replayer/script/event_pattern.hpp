#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "retap/control.hpp"
#include "retap/trace.hpp"
#include "trace/event.hpp"

namespace retap::inline script {

/// An event as a script names it, spelled as the trace spells it.
struct EventPattern {
  std::string stage;
  std::string name;
  EventType type = event_type(stage, name);

  /// A `print` matches part of a line; every other name matches whole.
  [[nodiscard]] bool matches(const TraceEvent& event) const {
    if (event.stage != stage) return false;
    return type.stage == EventStage::print ? event.name.find(name) != std::string::npos
                                           : event.name == name;
  }

  /// The control of a press or a release.
  [[nodiscard]] std::optional<ControlRef> input() const {
    return type.control.count > 0 ? std::optional(type.control) : std::nullopt;
  }

  friend bool operator==(const EventPattern&, const EventPattern&) = default;
};

/// `input:PAD1.A` gives `input:pad.a`. Throws `Error`, with no place.
EventPattern parse_event_pattern(std::string_view text);
std::string format_event_pattern(const EventPattern& pattern);

/// `move.x@1` gives `move.x`.
std::string canonical_value_name(std::string_view name);

}  // namespace retap::inline script
