#include "expect/clue.hpp"

#include "expect/wording.hpp"

namespace retap {

void Clue::consider(const TraceEvent& event, const EventPattern& missing, Micros due) {
  int strength = event.type.stage == EventStage::input ? 1 : 0;
  if (event.type.stage == EventStage::drop) strength = missing.name.starts_with(event.name) ? 3 : 2;
  if (strength == 0 || strength < strength_) return;
  if (strength == strength_ && abs(event.time - due) >= abs(event_->time - due)) return;
  strength_ = strength;
  event_ = event;
}

Focus Clue::focus(Micros otherwise) const {
  return event_ ? focus_on(*event_) : Focus{.time = otherwise};
}

std::string Clue::words() const { return is_drop() ? "; there was " + event_words(*event_) : ""; }

}  // namespace retap
