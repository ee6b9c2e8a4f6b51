#pragma once

#include "retap/event.hpp"

namespace retap {

/// The instant that one player is at, and where its events go.
struct Instant {
  Micros now;
  int player;
  EventId& last_id;
  EventSink& sink;

  /// Filter ticks come after an instant's samples, so this is the last that is sure to be due.
  [[nodiscard]] Micros just_before() const { return now - Micros{1}; }

  EventId emit(InputEvent event) const {
    event.id = last_id = EventId{static_cast<std::int64_t>(last_id) + 1};
    event.player = player;
    // Keyboards merge, and so do mice, unless the game gives one to another player.
    const DeviceKind kind = event.control.device.kind;
    if (player == 1 && event.kind <= EventKind::drop &&
        (kind == DeviceKind::key || kind == DeviceKind::mouse)) {
      event.control.device.number = 1;
    }
    sink.on_event(event);
    return event.id;
  }

  EventId emit(EventKind kind, ActionId action, EventId cause) const {
    return emit({.cause = cause, .time = now, .kind = kind, .action = action});
  }

  void drop(DropReason reason, ActionId action, EventId cause, const ControlRef& control) const {
    emit({.cause = cause,
          .time = now,
          .kind = EventKind::drop,
          .reason = reason,
          .action = action,
          .control = control});
  }
};

}  // namespace retap
