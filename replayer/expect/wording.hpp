#pragma once

#include <string>
#include <string_view>

#include "base/wording.hpp"
#include "script/expectation.hpp"

// Phrases that failures share.
namespace retap {

/// What stands before a number: nothing for `==`, `at most ` for `<=`.
std::string_view relation_words(Relation relation);

/// `at 105ms (frame 4)`
std::string when_words(Micros time, std::int64_t frame);
/// `action:jump at 105ms (frame 4)`
std::string event_words(const TraceEvent& event);

/// Numbers lose the noise in their last digits; text is quoted.
std::string value_words(const Value& value);

}  // namespace retap
