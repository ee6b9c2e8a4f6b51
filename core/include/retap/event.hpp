#pragma once

#include <cstdint>
#include <string_view>

#include "retap/control.hpp"
#include "retap/time.hpp"

namespace retap {

/// Unique within a run, and greater than the id of its cause.
enum class EventId : std::int64_t { none = 0 };

/// An index into `Bindings::actions`.
enum class ActionId : std::int32_t { none = -1 };

enum class EventKind : std::uint8_t {
  press,    ///< `input:pad.a`
  release,  ///< `input:pad.a.up`
  start,    ///< `action:jump`
  end,      ///< `action:jump.end`
  cancel,   ///< `action:jump.cancel`
  drop,     ///< `drop:jump`, or `drop:pad.a` where `action` is none
  plug,
  unplug,
  battery_low,
  gap,
  rebind,    ///< `rebind:jump`: the action is now on `control`
  conflict,  ///< `conflict:crouch`: this other action uses the control of the rebinding before it
};

enum class DropReason : std::uint8_t {
  none,
  disabled,
  shadowed,
  blocked,
  expired,
  replaced,
  unbound,
  lost
};

std::string_view reason_name(DropReason reason);

/// Something that the core saw or decided.
struct InputEvent {
  EventId id = EventId::none;
  EventId cause = EventId::none;
  Micros time{};  ///< of a press or release, the device's own
  EventKind kind = EventKind::press;
  DropReason reason = DropReason::none;
  ActionId action = ActionId::none;
  int player = 1;
  ControlRef control;  ///< of a device event, only `control.device` counts

  friend bool operator==(const InputEvent&, const InputEvent&) = default;
};

class EventSink {
 public:
  virtual ~EventSink() = default;
  /// Must not call back into the core.
  virtual void on_event(const InputEvent& event) = 0;
};

}  // namespace retap
