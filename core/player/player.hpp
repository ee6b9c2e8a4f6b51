#pragma once

#include <memory>
#include <vector>

#include "actions/actions.hpp"
#include "actions/axis_actions.hpp"
#include "actions/repeats.hpp"
#include "contexts/contexts.hpp"
#include "devices/devices.hpp"
#include "gestures/chords.hpp"
#include "gestures/debouncer.hpp"
#include "gestures/directions.hpp"
#include "gestures/sequences.hpp"
#include "gestures/singles.hpp"
#include "gestures/thresholds.hpp"
#include "retap/command.hpp"

namespace retap {

/// What the engine passes to a player for one step: the time, the event sink and the devices.
struct PlayerEnv {
  EventWriter events;
  PlayerDevices devices;
  bool focused;

  [[nodiscard]] Micros now() const { return events.now; }
};

/// One player's way from controls to actions:
///
///   thresholds, or directions and debouncing ─▶ buttons ─▶ sequences ─▶ chords ─▶ singles ─▶
///   actions axes, and the buttons of composites ─▶ filters ─▶ axis actions
///
/// The parts know nothing of each other. This class passes a press from one to the next:
///
///   1. `press_button` numbers the press, and offers it to the sequences.
///   2. If a `delay` chord may still use it, it waits in `Chords`. Otherwise, or once the wait is
///      over, `dispatch` forms any other chord that it completes.
///   3. `press_singles` offers it to the button's own bindings, from the top context down.
///   4. A binding that fires asks `Actions` to start or buffer its action.
///   5. If nothing took the press, `report_drop` emits the reason.
///
/// Every step that can start an action or a timer ends in `end_step`.
class Player {
 public:
  explicit Player(std::shared_ptr<const Layout> layout);

  [[nodiscard]] const Layout& layout() const { return *layout_; }
  [[nodiscard]] const Contexts& contexts() const { return contexts_; }
  [[nodiscard]] const Actions& actions() const { return actions_; }
  [[nodiscard]] const AxisActions& axes() const { return axes_; }

  // Buttons, in switches.cpp. `control` has the number of the device that was used.
  void press(const ControlRef& control, EventId event, Micros device_time, const PlayerEnv& env);
  void release(const ControlRef& control, EventId event, Micros device_time, const PlayerEnv& env);
  /// After the presses and releases that a device reported together. `event` is the last of them.
  void read_dpads(EventId event, Micros device_time, const PlayerEnv& env);

  // Axes, in player.cpp.
  void move(const AxisReport& report, const PlayerEnv& env);
  /// Applies the axes, and latches the buttons that they put down: those start nothing.
  void latch_axes(const AxisReport& report, const PlayerEnv& env);
  /// Valid until the player's next step, other than `apply_batch`.
  const QuietRanges& quiet_ranges(DeviceId device, const PlayerEnv& env) {
    if (!quiet_ || quiet_->device() != device) find_quiet_ranges(device, env);
    return *quiet_;
  }
  /// `move`, for reports that stay within `quiet_ranges`.
  void apply_batch(DeviceId device, const AxisBatch& batch) { axes_.apply_batch(device, batch); }

  // Time, in player.cpp.
  [[nodiscard]] Micros next_timer() const { return next_timer_; }
  void run_timers(const PlayerEnv& env);
  /// Whether `tick` must be called at each millisecond.
  [[nodiscard]] bool needs_ticks() const { return !thresholds_.steady() || !axes_.steady(); }
  void tick(const PlayerEnv& env);
  void run_filters(Micros time);
  void deliver(Micros frame_length, const PlayerEnv& env);
  void restart_filters(const PlayerEnv& env);

  // Changes of devices and focus, and commands, in changes.cpp.
  /// The device was unplugged, lost input or went to another player. In `env` it is at rest or
  /// absent.
  void lose_device(DeviceId device, EventId cause, const PlayerEnv& env);
  void lose_focus(const PlayerEnv& env);
  void regain_focus(const PlayerEnv& env);
  /// Reads the devices' present state: axes apply, and buttons that are down are latched.
  void sync_devices(const PlayerEnv& env);

  /// Any but `assign`, which the engine runs itself.
  CommandResult run_command(const Command& command, const PlayerEnv& env);

 private:
  /// What became of a press, among its plain bindings.
  struct PressOutcome {
    bool fired = false;    ///< an action started, was joined or was buffered
    bool pending = false;  ///< a gesture took it
    RouteId refused = kNoId;
  };

  [[nodiscard]] GestureView view(const PlayerEnv& env) const {
    return {*layout_, contexts_, buttons_, env.now()};
  }
  [[nodiscard]] Actions::Env action_env(const PlayerEnv& env) const {
    return {*layout_, contexts_, env.events};
  }
  [[nodiscard]] AxisActions::Env axis_env(const PlayerEnv& env) const {
    return {view(env), env.devices, env.focused};
  }
  [[nodiscard]] const Route& route(RouteId id) const { return layout_->routes[id]; }
  [[nodiscard]] const std::vector<RouteId>& routes_of(ButtonId button) const {
    return layout_->buttons[button].routes;
  }

  // Switches: buttons with no threshold
  void close_switch(const Press& press, Micros device_time, const PlayerEnv& env);
  void open_switch(ButtonId button, DeviceId device, EventId event, Micros device_time,
                   const PlayerEnv& env);
  void release_debounced(const PlayerEnv& env);
  void leave_direction(std::size_t dpad, EventId event, Micros device_time, const PlayerEnv& env);
  void enter_direction(std::size_t dpad, Direction direction, Micros device_time,
                       const PlayerEnv& env);
  void latch_dpads(EventId cause, const PlayerEnv& env);
  void turn_wheel(const AxisReport& report, const PlayerEnv& env);
  void press_notch(const ControlRef& notch, Micros device_time, const PlayerEnv& env);

  // Presses and releases
  void press_button(Press press, const PlayerEnv& env);
  void release_button(ButtonId button, DeviceId device, EventId event, const PlayerEnv& env);
  void release_route(RouteId id, const Press& press, EventId event, const PlayerEnv& env);
  void release_modifier(RouteId id, EventId event, const PlayerEnv& env);
  void update_axes(ButtonId button, const PlayerEnv& env);
  bool fire_sequence(RouteId matched, const Press& press, const PlayerEnv& env);
  void press_singles(const Press& press, RouteId chord, EventId released, const PlayerEnv& env);
  void fire(const Request& request, const PlayerEnv& env);

  // Chords
  [[nodiscard]] bool interrupts_waiting(const Press& press) const;
  void resolve_waiting_before(const Press& press, const PlayerEnv& env);
  void resolve_due_waiting(const PlayerEnv& env);
  void resolve_first_waiting(const PlayerEnv& env);
  void dispatch(const Press& press, const PlayerEnv& env);
  void form_chords_like(RouteId chord, const Press& last, const PlayerEnv& env);
  void form_chord(RouteId chord, const Press& last, const PlayerEnv& env);
  void consume_press(ButtonId button);

  // Drops
  void report_drop(const Press& press, const PressOutcome& outcome, const PlayerEnv& env) const;
  [[nodiscard]] Access best_use(const Press& press, const PlayerEnv& env) const;

  // Axes
  void apply_crossings(const BoundedList<Crossing>& crossings, DeviceId device, Micros device_time,
                       AxisSet superseded, const PlayerEnv& env);
  void apply_press_crossing(const Crossing& crossing, const ControlRef& control, bool superseded,
                            const PlayerEnv& env);
  void find_quiet_ranges(DeviceId device, const PlayerEnv& env);
  void track_rotation(RouteId id, DeviceId device, const PlayerEnv& env);
  void read_filtered_button(ButtonId button, const PlayerEnv& env);

  // Changes
  void replace_layout(std::shared_ptr<const Layout> layout, std::span<const RouteId> changed,
                      EventId cause, const PlayerEnv& env);
  void add_rotation_trackers();
  [[nodiscard]] bool was_lost(RouteId id) const;
  void apply_context_switches(const PlayerEnv& env);
  void reroute(EventId cause, const PlayerEnv& env);
  [[nodiscard]] RouteId successor_of(RouteId lost) const;
  void transfer(RouteId from, RouteId to);
  void ignore_earlier_presses();
  void check_buffered(const PlayerEnv& env);
  void cancel_binding(RouteId id, EventId cause, const PlayerEnv& env);
  void cancel_button(ButtonId button, EventId cause, const PlayerEnv& env);
  void latch(ButtonId button, const PlayerEnv& env);

  // Commands
  std::string change_stack(const Command& command, const PlayerEnv& env);
  std::string change_tag(const Command& command, const PlayerEnv& env);
  std::string change_disabled(const Command& command, const PlayerEnv& env);
  CommandResult rebind(const Command& command, const PlayerEnv& env);

  /// Applies context switches, resolves presses whose wait is over, and finds the next timer.
  void end_step(const PlayerEnv& env);

  std::shared_ptr<const Layout> layout_;
  Contexts contexts_;
  Buttons buttons_;
  Thresholds thresholds_;
  Dpads dpads_;
  std::array<NotchCounter, 2> notches_;  ///< x and y
  Debouncer debouncer_;
  Sequences sequences_;
  Chords chords_;
  Singles singles_;
  std::vector<RotationTracker> rotations_;  ///< by binding
  Actions actions_;
  Repeats repeats_;
  AxisActions axes_;
  std::optional<QuietRanges> quiet_;
  PressSerial next_press_ = 1;
  Micros next_timer_ = kNever;
  Micros grid_start_ = kFirstGridStart;
};

}  // namespace retap
