#pragma once

#include <optional>
#include <vector>

#include "devices/devices.hpp"
#include "gestures/buttons.hpp"

namespace retap {

/// Whether a reading puts an analog button down, given whether it is down now.
bool past_threshold(const Button& button, const Reading& reading, bool down);

/// An analog button whose device crossed a threshold.
struct Crossing {
  int watch = 0;
  ButtonId button = 0;
  bool reported = false;  ///< down, for the `input:` events
  bool seen = false;      ///< down, as the engine sees it
};

/// Reads one player's analog controls as buttons.
class Thresholds {
 public:
  explicit Thresholds(const Layout& layout) { extend(layout, kFirstGridStart); }
  void extend(const Layout& layout, Micros grid_start);

  /// The crossings of a report. Valid until the next call of this or `tick`.
  const BoundedList<Crossing>& read(const AxisReport& report, const GestureView& view);

  /// Leaves only values for which `read` would find nothing.
  void limit(Calm& calm, const DeviceAxes& axes, const GestureView& view) const;

  /// Buttons with filters that depend on time can also cross at a tick of those filters.
  [[nodiscard]] std::span<const ButtonId> filtered() const { return filtered_; }
  FilterChain& filters(ButtonId button) { return *gauges_[button].filters; }
  [[nodiscard]] DeviceId last_device(ButtonId button) const { return gauges_[button].device; }
  [[nodiscard]] bool steady() const;
  const BoundedList<Crossing>& read_filtered(ButtonId button, const GestureView& view);

  /// When the device made the movement that its filters pass on `now`.
  Micros device_time_of(const Crossing& crossing, Micros now);

  /// Lets no filter go on towards a press that the device has already made.
  void hasten_presses(Micros now);

  /// The pull that is on its way through the button's filters, if any, is to start nothing.
  void ignore_pull(ButtonId button) { gauges_[button].ignored = gauges_[button].heads_down; }
  [[nodiscard]] bool is_pull_ignored(ButtonId button) const { return gauges_[button].ignored; }

  /// What the button's thresholds are compared with.
  [[nodiscard]] Reading reading(ButtonId button, const DeviceAxes& axes,
                                const Layout& layout) const;

  /// Gives the crossing's `input:` event, if it has one: a control is down while any of its buttons
  /// is.
  void report(const Crossing& crossing, const ControlRef& control, Micros device_time,
              const Layout& layout, const Instant& moment);
  PressLog& log(int watch) { return logs_[watch]; }

  /// Whether the button is past `press` now, which then counts as reported, with no event.
  bool latch(ButtonId button, DeviceId device, const DeviceAxes& axes, const GestureView& view);
  /// The device's controls are at rest, with no events.
  void forget(DeviceId device, const Layout& layout);

 private:
  struct Gauge {
    int watch = 0;
    DeviceSet reported = 0;
    std::optional<FilterChain> filters;
    DeviceId device;          ///< that the filters follow
    Fixed push;               ///< how far out that device is
    bool heads_down = false;  ///< whether it is past the threshold, before any filter's delay
    bool ignored = false;     ///< for as long as it heads down
    std::optional<Micros> heads_since;  ///< by the device's clock, until an event has that time

    [[nodiscard]] bool follows(DeviceId other) const { return !filters || device == other; }
  };

  void feed_filters(ButtonId button, DeviceId device, const DeviceAxes& axes, Micros device_time,
                    const GestureView& view);
  static void hasten(Gauge& gauge, Micros now);
  void check(ButtonId button, DeviceId device, const Reading& reading, bool superseded,
             const GestureView& view);

  std::vector<Gauge> gauges_;   ///< by button
  std::vector<PressLog> logs_;  ///< by watch
  std::vector<ButtonId> filtered_;
  BoundedList<Crossing> crossings_;
};

}  // namespace retap
