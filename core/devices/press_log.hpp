#pragma once

#include "devices/moment.hpp"
#include "layout/control_sets.hpp"

namespace retap {

/// The `input:` events of one control. They tell what the devices did, which is more than a polling
/// engine sees, so the log also knows which presses are still owed an effect.
class PressLog {
 public:
  /// Gives an event if this is a change. `control` names the very device.
  void report(bool down, const ControlRef& control, Micros device_time, const Instant& moment);

  /// The next report is of the device that made this press.
  void recall(EventId press) { press_ = press; }

  /// The device's last press took effect, or nothing is expected of it.
  void settle(DeviceId device) { set_device(owed_, device, false); }
  /// If the device's last press is still owed an effect, it gets a `lost` drop instead.
  void lose(const ControlRef& control, const Instant& moment);
  [[nodiscard]] bool owes(DeviceId device) const { return has_device(owed_, device); }

  /// These devices may have let go unseen: a release is still reported, and so is another press.
  void doubt(DeviceSet devices);
  /// The device is back at rest, without an event.
  void forget(DeviceId device);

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

}  // namespace retap
