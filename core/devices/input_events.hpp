#pragma once

#include <optional>

#include "retap/event.hpp"
#include "support/bounded_list.hpp"
#include "support/control_sets.hpp"

// How events get their ids, and how presses and releases get their causes.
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

/// The `input:` events of one control. They tell what the devices did, which is more than a polling
/// engine sees, so the log also knows which presses are still owed an effect.
class PressLog {
 public:
  /// Gives an event if this is a change. `control` names the very device.
  void report(bool down, const ControlRef& control, Micros device_time, const Instant& moment) {
    const DeviceId device = control.device;
    const bool was_down = has_device(down_, device);
    if (down && (!was_down || has_device(doubted_, device))) {
      press_ = moment.emit({.time = device_time, .kind = EventKind::press, .control = control});
      set_device(owed_, device, true);
    } else if (!down && was_down) {
      // With the press as its cause, latency can be followed from either to what a release fires.
      release_ = moment.emit(
          {.cause = press_, .time = device_time, .kind = EventKind::release, .control = control});
      lose(control, moment);
    }
    set_device(down_, device, down);
    set_device(doubted_, device, false);
  }

  /// The next report is of the device that made this press.
  void recall(EventId press) { press_ = press; }

  /// The device's last press took effect, or nothing is expected of it.
  void settle(DeviceId device) { set_device(owed_, device, false); }
  /// If the device's last press is still owed an effect, it gets a `lost` drop instead.
  void lose(const ControlRef& control, const Instant& moment) {
    if (owes(control.device)) moment.drop(DropReason::lost, ActionId::none, press_, control);
    settle(control.device);
  }
  [[nodiscard]] bool owes(DeviceId device) const { return has_device(owed_, device); }

  /// These devices may have let go unseen: a release is still reported, and so is another press.
  void doubt(DeviceSet devices) {
    doubted_ |= devices;
    owed_ &= static_cast<DeviceSet>(~devices);
  }
  /// The device is back at rest, without an event.
  void forget(DeviceId device) {
    set_device(down_, device, false);
    settle(device);
  }

  [[nodiscard]] EventId last_press() const { return press_; }
  [[nodiscard]] EventId last_event() const { return press_ > release_ ? press_ : release_; }
  [[nodiscard]] EventId last_release() const { return release_; }

 private:
  EventId press_ = EventId::none;
  EventId release_ = EventId::none;
  DeviceSet down_ = 0;
  DeviceSet doubted_ = 0;
  DeviceSet owed_ = 0;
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
  static constexpr std::size_t kMostKept = 128;

  struct Open {
    ControlRef control;
    EventId event = EventId::none;
  };

  BoundedList<Open> presses_{kMostKept};
};

}  // namespace retap
