#pragma once

#include <optional>

#include "layout/bounded_list.hpp"
#include "retap/event.hpp"

namespace retap {

/// The press of each button that is down, by device. Devices share a control's `PressLog`, and a
/// release must not take another player's press for its cause.
class OpenPresses {
 public:
  void add(const ControlRef& control, EventId event) {
    if (presses_.full()) presses_.erase(presses_.begin());
    presses_.push_back({control, event});
  }

  std::optional<EventId> take(const ControlRef& control) {
    Open* found = std::ranges::find(presses_, control, &Open::control);
    if (found == presses_.end()) return std::nullopt;
    const EventId event = found->event;
    presses_.erase(found);
    return event;
  }

 private:
  static constexpr std::size_t kMostKept = 128;

  struct Open {
    ControlRef control;
    EventId event = EventId::none;
  };

  BoundedList<Open> presses_{kMostKept};
};

}  // namespace retap
