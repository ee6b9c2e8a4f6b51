#include "expect/wording.hpp"

#include <fmt/core.h>

#include "base/quoting.hpp"
#include "trace/trace_text.hpp"

namespace retap {

std::string_view relation_words(Relation relation) {
  constexpr std::array<std::string_view, 6> kWords{"",         "anything but ", "less than ",
                                                   "at most ", "more than ",    "at least "};
  return kWords.at(static_cast<std::size_t>(relation));
}

std::string when_words(Micros time, std::int64_t frame) {
  return fmt::format("at {} (frame {})", format_time(time), frame);
}

std::string event_words(const TraceEvent& event) {
  return format_event(event) + ' ' + when_words(event.time, event.frame);
}

std::string value_words(const Value& value) {
  const double* number = std::get_if<double>(&value);
  return number != nullptr ? fmt::format("{:.12g}", *number) : format_value(value);
}

}  // namespace retap
