#pragma once

#include <string>

#include "retap/trace.hpp"

namespace retap {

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

}  // namespace retap
