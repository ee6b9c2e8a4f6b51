#pragma once

#include <array>
#include <vector>

#include "devices/devices.hpp"
#include "gestures/buttons.hpp"

namespace retap {

/// One player's axis actions. Filters run only when a value is asked for or an input changes.
///
/// A binding that gives a position keeps following its control while it is not live, so that it
/// applies at once when it is live again. One that gives movement is at rest meanwhile.
///
/// Of an action's bindings, the most deflected position wins, and movements add up. Bindings with a
/// `speed` compete: at each tick, only the most deflected one adds its movement.
class AxisActions {
 public:
  struct Env {
    GestureView view;
    const PlayerDevices& devices;
    bool focused;
  };

  explicit AxisActions(const Layout& layout);
  /// The binding is new or has changed. Movement that it gave has been collected by `reset`.
  void rebuild(RouteId route, const Layout& layout, Micros grid_start);

  void on_report(const AxisReport& report, const Env& env);
  /// `on_report` for each report, all within the ranges that `limit` has left.
  void apply_batch(DeviceId device, const AxisBatch& batch);
  void limit(QuietRanges& quiet, const PlayerDevices& devices) const;
  void on_button(ButtonId button, const Env& env);
  /// After a change of contexts, modifiers, focus or devices.
  void refresh(const Env& env);
  /// The binding's filters go to rest, and forget their past.
  void reset(RouteId route, Micros now);

  void run_to(Micros time);
  /// Whether the filters can skip ticks. Competing bindings are compared at each, until steady.
  [[nodiscard]] bool steady() const;
  void deliver(Micros frame_length);
  void restart_filters(Micros time);

  [[nodiscard]] bool is_relative(ActionId action) const {
    return actions_[index_of(action)].relative;
  }
  [[nodiscard]] Axes value(ActionId action) const;
  [[nodiscard]] Axes total(ActionId action) const { return actions_[index_of(action)].total; }

 private:
  struct AxisBinding {
    RouteId route;
    ActionId action;
    FilterChain filters;
    ControlRef control;  ///< of an analog axis
    AxisSet axes = 0;
    DeviceSet devices = 0;
    bool raw = false;
    bool relative = false;
    unsigned live_members = 0;  ///< none while not live, unfocused or unplugged
    bool competes = false;      ///< it has a `speed`, and so has another binding of its action

    [[nodiscard]] bool reads(DeviceId device) const {
      return axes != 0 && control.device.kind == device.kind && has_device(devices, device);
    }
  };

  struct State {
    std::vector<int> bindings;
    bool relative = false;
    Micros collected = kNever;  ///< the time of the last `collect`
    Axes total{};
    Axes at_delivery{};
    Axes delivered{};
  };

  [[nodiscard]] static AxisBinding make_binding(RouteId route, const Layout& layout);
  [[nodiscard]] static Reading read_devices(const AxisBinding& axis, const PlayerDevices& devices);
  [[nodiscard]] const AxisBinding* most_deflected(const State& action) const;
  void add_binding(RouteId route, const Layout& layout);
  void find_competitors(const State& action, const Layout& layout);
  void apply(AxisBinding& axis, Reading reading, Micros now);
  void apply_each(AxisBinding& axis, const AxisBatch& batch);
  void reread(AxisBinding& axis, const Env& env);
  void collect(State& action, Micros time);
  void collect_before(const AxisBinding& axis, Micros now);

  std::vector<AxisBinding> bindings_;
  std::vector<int> index_of_route_;
  std::vector<State> actions_;
  std::vector<ActionId> axis_actions_;
  bool any_compete_ = false;
  Micros collected_{};  ///< the last `run_to`
};

}  // namespace retap
