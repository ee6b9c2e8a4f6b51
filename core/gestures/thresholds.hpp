#pragma once

#include <optional>
#include <vector>

#include "devices/devices.hpp"
#include "gestures/buttons.hpp"

namespace retap {

/// An analog button whose device crossed a threshold.
struct Crossing {
  int watch = 0;
  ButtonId button = 0;
  bool reported = false;  ///< down, for the `input:` events
  bool seen = false;      ///< down, as the engine sees it
};

/// Reads one player's analog controls as buttons.
///
///   press    - - - -/‾‾‾\- - - - -      A button goes down at `press`, and up below the lower
///   release  - - - / - - \/‾\- - -      `release`, so a trembling trigger does not chatter.
///   button   ______/‾‾‾‾‾‾‾‾‾\____
///
/// A button has two states. `reported` follows every sample, and gives the `input:` events. `seen`
/// leaves out superseded samples, as a polling engine does, and drives the bindings.
///
/// A binding's filters come before its thresholds, so a crossing may lag behind the movement that
/// caused it. `target_down` is the state that the filters are moving towards.
class Thresholds {
 public:
  explicit Thresholds(const Layout& layout) { extend(layout, kFirstGridStart); }
  void extend(const Layout& layout, Micros grid_start);

  /// The crossings of a report. Valid until the next call of this or `read_filtered`.
  const BoundedList<Crossing>& read(const AxisReport& report, const GestureView& view);

  /// Narrows the ranges to the values for which `read` would find no crossing.
  void limit(QuietRanges& quiet, const DeviceAxes& axes, const GestureView& view) const;

  /// Buttons with filters that depend on time can also cross at a tick of those filters.
  [[nodiscard]] std::span<const ButtonId> filtered() const { return filtered_; }
  FilterChain& filters(ButtonId button) { return *states_[button].filters; }
  [[nodiscard]] DeviceId last_device(ButtonId button) const { return states_[button].device; }
  [[nodiscard]] bool steady() const;
  const BoundedList<Crossing>& read_filtered(ButtonId button, const GestureView& view);

  /// When the device made the movement that its filters pass on `now`.
  Micros device_time_of(const Crossing& crossing, Micros now);

  /// Filters that are still rising towards a press jump to their end, so that it can be latched.
  void skip_press_delays(Micros now);

  /// If a press is still on its way through the button's filters, it will start nothing.
  void ignore_pending_press(ButtonId button) {
    states_[button].ignored = states_[button].target_down;
  }
  [[nodiscard]] bool ignores_pending_press(ButtonId button) const {
    return states_[button].ignored;
  }

  /// What the button's thresholds are compared with.
  [[nodiscard]] Reading reading(ButtonId button, const DeviceAxes& axes,
                                const Layout& layout) const;

  /// Emits the crossing's `input:` event, if any: a control is down while any of its buttons is.
  void report(const Crossing& crossing, const ControlRef& control, Micros device_time,
              const Layout& layout, const EventWriter& events);
  PressLog& log(int watch) { return logs_[watch]; }

  /// Whether the button is past `press` now, which then counts as reported, with no event.
  bool latch(ButtonId button, DeviceId device, const DeviceAxes& axes, const GestureView& view);
  /// The device's controls are at rest, with no events.
  void forget(DeviceId device, const Layout& layout);

 private:
  struct AnalogButton {
    int watch = 0;
    DeviceSet reported = 0;
    std::optional<FilterChain> filters;
    DeviceId device;           ///< that the filters follow
    Fixed deflection;          ///< how far out that device is
    bool target_down = false;  ///< whether it is past the threshold, before any filter's delay
    bool ignored = false;      ///< until `target_down` is false again
    std::optional<Micros> target_since;  ///< by the device's clock, until an event has that time

    [[nodiscard]] bool follows(DeviceId other) const { return !filters || device == other; }
  };

  void feed_filters(ButtonId button, DeviceId device, const DeviceAxes& axes, Micros device_time,
                    const GestureView& view);
  static void skip_delay(AnalogButton& state, Micros now);
  void check(ButtonId button, DeviceId device, const Reading& reading, bool superseded,
             const GestureView& view);

  std::vector<AnalogButton> states_;  ///< by button
  std::vector<PressLog> logs_;        ///< by watch
  std::vector<ButtonId> filtered_;
  BoundedList<Crossing> crossings_;
};

}  // namespace retap
