#include "analyses/presses/outcome_filter.hpp"

#include <algorithm>

#include "analyses/presses/effects.hpp"
#include "trace/bindings_in_trace.hpp"
#include "trace/format.hpp"

namespace retap::inline analyses {

bool OutcomeFilter::counts(const TraceEvent& event) const {
  return (has_game_ ? is_from_game(event) : event.type.stage == EventStage::action) &&
         (ignored_.empty() ||
          (!ignored_.contains(event.full_name()) && !ignored_.contains(event.stage + ":")));
}

bool OutcomeFilter::counts(const std::string& value) const {
  // An axis only repeats the input, which each rate samples at other moments.
  return has_game_ && !ignored_.contains(value) && !(bindings_ && is_axis_of(*bindings_, value));
}

std::optional<PressFinding> OutcomeFilter::difference(const TraceFrame& with,
                                                      const TraceFrame& without) const {
  std::multiset<std::string> others;
  for (const TraceEvent& event : without.events) {
    if (counts(event)) others.insert(format_event(event));
  }
  for (const TraceEvent& event : with.events) {
    if (counts(event) && others.extract(format_event(event)).empty())
      return PressFinding{.event = effect_name(event), .shows_at = with.time};
  }
  std::optional<PressFinding> found;
  if (!others.empty() || with.time != without.time) found = {.shows_at = with.time};
  for (const auto& [one, other] : {std::pair(&with, &without), std::pair(&without, &with)}) {
    for (const TraceValue& value : one->values) {
      if (std::ranges::count(other->values, value) > 0 || !counts(value.name)) continue;
      if (is_picture_value(value.name))
        return PressFinding{.event = "screen:change", .shows_at = with.time};
      found = {.value = value.name, .shows_at = with.time};
    }
  }
  return found;
}

}  // namespace retap::inline analyses
