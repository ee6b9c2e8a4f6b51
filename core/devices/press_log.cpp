#include "devices/press_log.hpp"

namespace retap {

void PressLog::report(bool down, const ControlRef& control, Micros device_time,
                      const Instant& moment) {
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

void PressLog::lose(const ControlRef& control, const Instant& moment) {
  if (owes(control.device)) moment.drop(DropReason::lost, ActionId::none, press_, control);
  settle(control.device);
}

void PressLog::doubt(DeviceSet devices) {
  doubted_ |= devices;
  owed_ &= static_cast<DeviceSet>(~devices);
}

void PressLog::forget(DeviceId device) {
  set_device(down_, device, false);
  settle(device);
}

}  // namespace retap
