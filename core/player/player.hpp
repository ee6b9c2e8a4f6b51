#pragma once

#include <memory>
#include <vector>

#include "actions/actions.hpp"
#include "actions/axis_actions.hpp"
#include "contexts/contexts.hpp"
#include "devices/devices.hpp"
#include "gestures/chords.hpp"
#include "gestures/sequences.hpp"
#include "gestures/singles.hpp"
#include "gestures/thresholds.hpp"
#include "retap/command.hpp"

namespace retap {

/// What the engine lends a player for one step.
struct Turn {
  Instant moment;
  Hands hands;
  bool focused;
};

/// One player's way from controls to actions:
///
///   thresholds ─▶ buttons ─▶ sequences ─▶ chords ─▶ singles ─▶ actions
///   axes, and the buttons of composites ─▶ filters ─▶ axis actions
///
/// The parts know nothing of each other. This class passes presses from one to the next.
class Player {
 public:
  explicit Player(std::shared_ptr<const Layout> layout);

  [[nodiscard]] const Layout& layout() const { return *layout_; }
  [[nodiscard]] const Reach& reach() const { return reach_; }
  [[nodiscard]] const Actions& actions() const { return actions_; }
  [[nodiscard]] const AxisActions& axes() const { return axes_; }

  // Input: presses.cpp and analog.cpp. `control` names the very device.
  void press(const ControlRef& control, EventId event, const Turn& turn);
  void release(const ControlRef& control, EventId event, const Turn& turn);
  void move(const AxisReport& report, const Turn& turn);
  /// The axes apply, and the buttons that they put down are held from before.
  void latch_axes(const AxisReport& report, const Turn& turn);
  /// Holds until the player's next step, other than `follow`.
  const Calm& calm(DeviceId device, const Turn& turn) {
    if (!calm_ || calm_->device() != device) find_calm(device, turn);
    return *calm_;
  }
  /// `move`, for reports that are calm.
  void follow(DeviceId device, const Trail& trail) { axes_.follow(device, trail); }

  // Time: time.cpp.
  [[nodiscard]] Micros next_timer() const { return next_timer_; }
  void run_timers(const Turn& turn);
  /// Whether `tick` must be called at each millisecond.
  [[nodiscard]] bool needs_ticks() const { return !thresholds_.steady() || !axes_.steady(); }
  void tick(const Turn& turn);
  void run_filters(Micros time);
  void deliver(Micros frame_length, const Turn& turn);
  void restart_filters(const Turn& turn);

  // Changes of devices and reach: changes.cpp.
  /// The device was unplugged, lost input or was given away. `turn` has it at rest or lacks it.
  void lose_device(DeviceId device, EventId cause, const Turn& turn);
  void lose_focus(const Turn& turn);
  void regain_focus(const Turn& turn);
  /// Takes in what the devices are doing already: axes apply, and held buttons start nothing.
  void catch_up(const Turn& turn);

  // commands.cpp. Not `assign`, which is the engine's.
  CommandResult obey(const Command& command, const Turn& turn);

 private:
  /// What became of a press, among its plain bindings.
  struct Service {
    bool fired = false;    ///< an action started, was joined or was buffered
    bool pending = false;  ///< a gesture took it
    RouteId refused = kNoId;
  };

  [[nodiscard]] GestureView view(const Turn& turn) const {
    return {*layout_, reach_, buttons_, turn.moment.now};
  }
  [[nodiscard]] Actions::Scene scene(const Turn& turn) const {
    return {*layout_, reach_, turn.moment};
  }
  [[nodiscard]] AxisActions::Scene axis_scene(const Turn& turn) const {
    return {view(turn), turn.hands, turn.focused};
  }
  [[nodiscard]] const Route& route(RouteId id) const { return layout_->routes[id]; }
  [[nodiscard]] const std::vector<RouteId>& routes_of(ButtonId button) const {
    return layout_->buttons[button].routes;
  }

  // presses.cpp
  void press_button(Press press, const Turn& turn);
  void release_button(ButtonId button, DeviceId device, EventId event, const Turn& turn);
  void release_route(RouteId id, const Press& press, EventId event, const Turn& turn);
  bool serve_sequence(RouteId matched, const Press& press, const Turn& turn);
  void serve_singles(const Press& press, RouteId chord, EventId released, const Turn& turn);
  void fire(const Request& request, const Turn& turn);

  // chording.cpp
  [[nodiscard]] bool interrupts_waiting(const Press& press) const;
  void make_way(const Press& press, const Turn& turn);
  void settle_waiting(const Turn& turn);
  void serve_first_waiting(const Turn& turn);
  void dispatch(const Press& press, const Turn& turn);
  void form_chords_like(RouteId chord, const Press& last, const Turn& turn);
  void form_chord(RouteId chord, const Press& last, const Turn& turn);
  void spend(ButtonId button);

  // drops.cpp
  void explain(const Press& press, const Service& service, const Turn& turn) const;

  // analog.cpp
  void cross(const BoundedList<Crossing>& crossings, DeviceId device, Micros device_time,
             AxisSet superseded, const Turn& turn);
  void cross_down(const Crossing& crossing, const ControlRef& control, bool superseded,
                  const Turn& turn);
  void find_calm(DeviceId device, const Turn& turn);
  void sweep(RouteId id, DeviceId device, const Turn& turn);
  void read_filtered_button(ButtonId button, const Turn& turn);

  // changes.cpp
  void adopt(std::shared_ptr<const Layout> layout, std::span<const RouteId> changed, EventId cause,
             const Turn& turn);
  void follow_switches(const Turn& turn);
  void reroute(EventId cause, const Turn& turn);
  [[nodiscard]] RouteId heir_of(RouteId lost) const;
  void hand_over(RouteId from, RouteId to);
  void ignore_earlier_pulls();
  void check_buffered(const Turn& turn);
  void withdraw(RouteId id, EventId cause, const Turn& turn);
  void withdraw_button(ButtonId button, EventId cause, const Turn& turn);
  void latch(ButtonId button, const Turn& turn);

  // commands.cpp
  std::string change_stack(const Command& command, const Turn& turn);
  std::string change_tag(const Command& command, const Turn& turn);
  std::string change_disabled(const Command& command, const Turn& turn);
  CommandResult rebind(const Command& command, const Turn& turn);

  /// Ends every step that can start an action or a timer.
  void finish(const Turn& turn);

  std::shared_ptr<const Layout> layout_;
  Reach reach_;
  Buttons buttons_;
  Thresholds thresholds_;
  Sequences sequences_;
  Chords chords_;
  Singles singles_;
  std::vector<Sweep> sweeps_;  ///< by binding
  Actions actions_;
  AxisActions axes_;
  std::optional<Calm> calm_;
  Serial next_press_ = 1;
  Micros next_timer_ = kNever;
  Micros grid_start_ = kFirstGridStart;
};

}  // namespace retap
