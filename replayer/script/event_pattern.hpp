#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "retap/control.hpp"
#include "retap/trace.hpp"

namespace retap {

inline constexpr std::string_view kPrintStage = "print";

/// An event as a script names it, spelled as the trace spells it.
struct EventPattern {
  std::string stage;
  std::string name;

  /// A `print` matches part of a line; every other name matches whole.
  [[nodiscard]] bool matches(const TraceEvent& event) const {
    if (event.stage != stage) return false;
    return stage == kPrintStage ? event.name.find(name) != std::string::npos : event.name == name;
  }

  friend bool operator==(const EventPattern&, const EventPattern&) = default;
};

/// `input:PAD1.A` gives `input:pad.a`. Throws `Error`, with no place.
EventPattern parse_event_pattern(std::string_view text);
std::string format_event_pattern(const EventPattern& pattern);

/// `move.x@1` gives `move.x`.
std::string canonical_value_name(std::string_view name);

/// `jump.end` of `jump.end@2`. A name whose `@` is followed by no player stays whole.
std::string_view without_player(std::string_view name);

/// The control of `pad.a` or `pad.a.up`.
std::optional<ControlRef> control_of_input(std::string_view name);

}  // namespace retap
