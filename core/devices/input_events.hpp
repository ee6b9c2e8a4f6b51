#pragma once

#include <cassert>
#include <optional>

#include "retap/event.hpp"
#include "support/bounded_list.hpp"
#include "support/control_sets.hpp"

// How events get their ids, and how presses and releases get their causes.
namespace retap {

inline EventId next_id(EventId& last) {
  return last = EventId{static_cast<std::int64_t>(last) + 1};
}

/// Gives one player's events their ids and sends them to the sink, at one instant.
struct EventWriter {
  Micros now;
  int player;
  EventId& last_id;
  EventSink& sink;

  /// Filter ticks come after an instant's samples, so this is the last that is sure to be due.
  [[nodiscard]] Micros just_before() const { return now - Micros{1}; }

  EventId emit(InputEvent event) const {
    event.id = next_id(last_id);
    assert(event.cause < event.id);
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

/// The `input:` events of one control. They tell what the devices did, which is more than a polling
/// engine sees, so the log also tracks the presses that the engine has not handled yet.
class PressLog {
 public:
  /// Emits an event if this is a change. `control` has the number of the device that was used.
  void report(bool down, const ControlRef& control, Micros device_time, const EventWriter& events) {
    const DeviceId device = control.device;
    const bool was_down = has_device(down_, device);
    if (down && (!was_down || has_device(unknown_, device))) {
      press_ = events.emit({.time = device_time, .kind = EventKind::press, .control = control});
      set_device(unhandled_, device, true);
    } else if (!down && was_down) {
      // With the press as its cause, latency can be followed from either to what a release fires.
      release_ = events.emit(
          {.cause = press_, .time = device_time, .kind = EventKind::release, .control = control});
      drop_if_unhandled(control, events);
    }
    set_device(down_, device, down);
    set_device(unknown_, device, false);
  }

  /// Makes this press the cause of the next release. See `OpenPresses`.
  void set_last_press(EventId press) { press_ = press; }

  /// The device's last press took effect, or nothing is expected of it.
  void mark_handled(DeviceId device) { set_device(unhandled_, device, false); }
  /// Emits a `lost` drop if the engine never handled the device's last press.
  void drop_if_unhandled(const ControlRef& control, const EventWriter& events) {
    if (is_unhandled(control.device))
      events.drop(DropReason::lost, ActionId::none, press_, control);
    mark_handled(control.device);
  }
  [[nodiscard]] bool is_unhandled(DeviceId device) const { return has_device(unhandled_, device); }

  /// The button may have been released unseen, so either a release or another press gives an event.
  void mark_unknown(DeviceSet devices) {
    unknown_ |= devices;
    unhandled_ &= static_cast<DeviceSet>(~devices);
  }
  /// The device is back at rest, without an event.
  void forget(DeviceId device) {
    set_device(down_, device, false);
    mark_handled(device);
  }

  [[nodiscard]] EventId last_press() const { return press_; }
  [[nodiscard]] EventId last_event() const { return press_ > release_ ? press_ : release_; }
  [[nodiscard]] EventId last_release() const { return release_; }

 private:
  EventId press_ = EventId::none;
  EventId release_ = EventId::none;
  DeviceSet down_ = 0;
  DeviceSet unknown_ = 0;
  DeviceSet unhandled_ = 0;
};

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
  static constexpr std::size_t kMaxKept = 128;

  struct Open {
    ControlRef control;
    EventId event = EventId::none;
  };

  BoundedList<Open> presses_{kMaxKept};
};

}  // namespace retap
