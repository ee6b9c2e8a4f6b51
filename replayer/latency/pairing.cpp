#include "latency/pairing.hpp"

#include <utility>

namespace retap {

Pairing::Pairing(Matcher is_from, Matcher is_to)
    : is_from_(std::move(is_from)), is_to_(std::move(is_to)) {}

std::vector<LatencyPair> Pairing::add(const TraceFrame& frame) {
  std::vector<LatencyPair> pairs;
  for (const TraceEvent& event : frame.events) {
    const Ancestry* cause = ancestry_.find(event.cause);
    Ancestry ancestry = cause != nullptr ? *cause : Ancestry{};
    if (is_to_(event)) {
      // Causes that lead to some other input show that this B is no answer to an A.
      const bool guessed = ancestry.from == EventId::none && !ancestry.from_input;
      if (auto asked = unanswered_.extract(guessed ? latest_ : ancestry.from)) {
        const TraceEvent& from = asked.mapped();
        pairs.push_back({from, event, frame.time - from.time, frame.index - from.frame, guessed});
      }
    }
    if (is_from_(event)) {
      unanswered_.emplace(event.id, event);
      latest_ = ancestry.from = event.id;
    }
    ancestry.from_input |= event.stage == "input" || event.stage == "device";
    ancestry_.remember(event.id, ancestry);
  }
  return pairs;
}

std::vector<TraceEvent> Pairing::unanswered() const {
  std::vector<TraceEvent> events;
  events.reserve(unanswered_.size());
  for (const auto& [id, event] : unanswered_) events.push_back(event);
  return events;
}

}  // namespace retap
