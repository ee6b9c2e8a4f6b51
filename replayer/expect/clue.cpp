#include "expect/clue.hpp"

#include "expect/wording.hpp"

namespace retap {

void Clue::consider(const TraceEvent& event, const EventPattern& missing) {
  int strength = event.stage == "input" ? 1 : 0;
  if (event.stage == "drop") strength = missing.name.starts_with(event.name) ? 3 : 2;
  if (strength <= strength_) return;
  strength_ = strength;
  event_ = event;
}

Focus Clue::focus(Micros otherwise) const {
  return event_ ? focus_on(*event_) : Focus{.time = otherwise};
}

std::string Clue::words() const {
  return event_ && event_->stage == "drop" ? "; there was " + event_words(*event_) : "";
}

}  // namespace retap
