#pragma once

#include <optional>
#include <string>

#include "expect/check.hpp"

namespace retap {

/// Keeps the event that best explains why another did not come: a drop of its name, else any drop,
/// else an input. Of equals, it keeps the nearest to the time at which the other was due.
class Clue {
 public:
  void consider(const TraceEvent& event, const EventPattern& missing, Micros due = {});

  [[nodiscard]] bool is_drop() const { return event_ && event_->type.stage == EventStage::drop; }
  [[nodiscard]] Focus focus(Micros otherwise = {}) const;
  /// `; there was drop:jump because expired at …`, or nothing if the clue is no drop.
  [[nodiscard]] std::string words() const;

 private:
  int strength_ = 0;
  std::optional<TraceEvent> event_;
};

}  // namespace retap
