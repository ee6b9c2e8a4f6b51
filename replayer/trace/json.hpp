#pragma once

#include <string>

#include "base/json.hpp"
#include "retap/trace.hpp"

namespace retap {

Json value_json(const Value& value);
Json event_json(const TraceEvent& event);
Json events_json(const std::vector<TraceEvent>& events);

}  // namespace retap
