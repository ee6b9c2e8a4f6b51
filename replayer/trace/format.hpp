#pragma once

#include <string>
#include <string_view>

#include "base/json.hpp"
#include "base/wording.hpp"
#include "retap/trace.hpp"
#include "trace/condition.hpp"

namespace retap::inline trace {

/// The shortest form that reads back the same; text is quoted.
std::string format_value(const Value& value);

/// `133.333ms`: always to the microsecond, so that a column of them lines up.
std::string format_millis(Micros time);

/// `drop:jump because expired`, `output:rumble 1 1 for 200ms`, `print:"Level 2"`.
std::string format_event(const TraceEvent& event);

/// The heading over `format_frame`'s columns.
std::string trace_heading();

/// A line for each event and each value, safe for a terminal.
std::string format_frame(const TraceFrame& frame);

/// The same as JSON Lines.
std::string format_frame_json(const TraceFrame& frame);

/// `105ms`, `12.5s` or `7:12.5`, as `--at` reads them.
std::string format_clock(Micros time);

/// `at 105ms (frame 4)`
std::string when_words(Micros time, std::int64_t frame);
/// `action:jump at 105ms (frame 4)`
std::string event_words(const TraceEvent& event);

/// Numbers lose the noise in their last digits; text is quoted.
std::string value_words(const Value& value);

Json value_json(const Value& value);
Json event_json(const TraceEvent& event);
Json events_json(const std::vector<TraceEvent>& events);

/// As a script spells it.
std::string format_condition(const Condition& condition);

}  // namespace retap::inline trace
