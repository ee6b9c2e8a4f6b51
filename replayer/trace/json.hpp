#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "retap/trace.hpp"

// Slow to compile: include it from source files only.
namespace retap {

using Json = nlohmann::ordered_json;

/// On one line, with its line feed. Bytes that are not UTF-8 become U+FFFD.
std::string json_line(const Json& json);

Json value_json(const Value& value);
Json event_json(const TraceEvent& event);
Json events_json(const std::vector<TraceEvent>& events);

}  // namespace retap
