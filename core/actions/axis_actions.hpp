#pragma once

#include <array>
#include <vector>

#include "devices/devices.hpp"
#include "gestures/buttons.hpp"

namespace retap {

/// One player's axis actions. Filters run only when a value is asked for or an input changes.
///
/// A binding that gives a position keeps following its control while out of reach, so that it
/// applies at once when it is back. One that gives movement is at rest while out of reach.
class AxisActions {
 public:
  struct Scene {
    GestureView view;
    const Hands& hands;
    bool focused;
  };

  explicit AxisActions(const Layout& layout);
  /// The binding is new or has changed. Movement that it gave has been collected by `rest`.
  void rebuild(RouteId route, const Layout& layout, Micros grid_start);

  void on_report(const AxisReport& report, const Scene& scene);
  /// `on_report` for each report, which is within what `limit` has left.
  void follow(DeviceId device, const Trail& trail);
  void limit(Calm& calm, const Hands& hands) const;
  void on_button(ButtonId button, const Scene& scene);
  /// After a change of reach, focus or devices.
  void refresh(const Scene& scene);
  /// The binding's filters go to rest, and forget their past.
  void rest(RouteId route, Micros now);

  void run_to(Micros time);
  /// Whether the filters can skip ticks. Rivals with a `speed` are compared at each, until steady.
  [[nodiscard]] bool steady() const;
  void deliver(Micros frame_length);
  void restart_filters(Micros time);

  [[nodiscard]] bool is_relative(ActionId action) const {
    return actions_[index_of(action)].relative;
  }
  [[nodiscard]] Axes value(ActionId action) const;
  [[nodiscard]] Axes total(ActionId action) const { return actions_[index_of(action)].total; }

 private:
  /// An axis binding.
  struct Feed {
    RouteId route;
    ActionId action;
    FilterChain filters;
    ControlRef control;  ///< of an analog axis
    AxisSet axes = 0;
    DeviceSet devices = 0;
    bool raw = false;
    bool relative = false;
    unsigned live_members = 0;  ///< none while out of reach or focus, or unplugged
    bool has_rival = false;     ///< it has a `speed`, and so has another binding of its action

    [[nodiscard]] bool reads(DeviceId device) const {
      return axes != 0 && control.device.kind == device.kind && has_device(devices, device);
    }
  };

  struct State {
    std::vector<int> feeds;
    bool relative = false;
    Micros collected = kNever;  ///< the time of the last `collect`
    Axes total{};
    Axes at_delivery{};
    Axes delivered{};
  };

  [[nodiscard]] static Feed make_feed(RouteId route, const Layout& layout);
  [[nodiscard]] static Reading read_devices(const Feed& feed, const Hands& hands);
  [[nodiscard]] const Feed* most_deflected(const State& action) const;
  void place_feed(RouteId route, const Layout& layout);
  void find_rivals(const State& action, const Layout& layout);
  void apply(Feed& feed, Reading reading, Micros now);
  void follow_singly(Feed& feed, const Trail& trail);
  void reread(Feed& feed, const Scene& scene);
  void collect(State& action, Micros time);
  void collect_before(const Feed& feed, Micros now);

  std::vector<Feed> feeds_;
  std::vector<int> feed_of_route_;
  std::vector<State> actions_;
  std::vector<ActionId> axis_actions_;
  bool any_rivals_ = false;
  Micros collected_{};  ///< the last `run_to`
};

}  // namespace retap
