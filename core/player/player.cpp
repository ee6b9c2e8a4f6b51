// The way from a player's input to actions. player.hpp has the overview.

#include "player/player.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "gestures/modifiers.hpp"

namespace retap {

// ---- Presses and releases ----

void Player::press_button(Press press, const PlayerEnv& env) {
  const bool bound = press.button != kNoId;
  if (bound && (buttons_[press.button].holders != 0 || !layout_->buttons[press.button].is_press)) {
    ButtonState& state = buttons_[press.button];
    if (state.holders == 0) state.press = press;
    return set_device(state.holders, press.control.device, true);
  }

  resolve_waiting_before(press, env);
  press.serial = next_press_++;
  if (bound) {
    buttons_[press.button] = {device_bit(press.control.device), press};
    update_axes(press.button, env);
  }

  const RouteId matched = sequences_.press(press, view(env));
  if (!bound) {
    singles_.interrupt_taps(press, *layout_);
    return report_drop(press, {}, env);
  }
  press.completed_sequence = buttons_[press.button].press.completed_sequence = matched != kNoId;
  const bool exclusive = press.completed_sequence && fire_sequence(matched, press, env);
  if (!exclusive && Chords::has_chord(ChordPolicy::delay, press, view(env))) {
    chords_.wait(press);
  } else if (!exclusive) {
    dispatch(press, env);
  }
  resolve_due_waiting(env);
}

/// Returns whether the sequence is exclusive, so that no other binding gets its last press.
bool Player::fire_sequence(RouteId matched, const Press& press, const PlayerEnv& env) {
  bool exclusive = false;
  contexts_.for_each_by_priority(*layout_, routes_of(press.button), [&](RouteId id) {
    if (route(id).form != Form::sequence || !sequences_.complete(id) ||
        !layout_->same_controls(id, matched)) {
      return;
    }
    fire({id, press.event, press.control}, env);
    exclusive = exclusive || layout_->source<Sequence>(id).exclusive;
  });
  sequences_.use_up(matched, *layout_);
  if (exclusive) {
    for (const ButtonId button : route(matched).holders()) {
      consume_press(button);
      buttons_[button].press.consumed = true;
    }
  }
  return exclusive;
}

/// `chord` is an additive one that the press completes. `released` is set if the press was
/// withheld until its release.
void Player::press_singles(const Press& press, RouteId chord, EventId released,
                           const PlayerEnv& env) {
  const bool at_release = released != EventId::none;
  PressOutcome outcome{.fired = press.completed_sequence || chord != kNoId};
  singles_.interrupt_taps(press, *layout_);
  contexts_.for_each_by_priority(*layout_, routes_of(press.button), [&](RouteId id) {
    const Form form = route(id).form;
    if (is_chord(*layout_, id, ChordPolicy::additive) &&
        chord_length(*layout_, id) == chord_length(*layout_, chord) &&
        chords_.completes(id, press, view(env))) {
      return form_chord(id, press, env);
    }
    if (!is_single(form) || !contexts_.accepts(id, press.serial) ||
        !modifiers_allow(id, press, view(env))) {
      return;
    }
    const Request request{id, at_release ? released : press.event, press.control,
                          at_release || form == Form::taps};
    if (!singles_.press(id, press, view(env))) {
      outcome.pending = true;
      return;
    }
    repeats_.begin(request, *layout_, env.now());
    if (actions_.start_or_buffer(request, action_env(env))) {
      outcome.fired = true;
    } else if (outcome.refused == kNoId) {
      outcome.refused = id;
    }
  });
  report_drop(press, outcome, env);
}

void Player::fire(const Request& request, const PlayerEnv& env) {
  repeats_.begin(request, *layout_, env.now());
  if (!actions_.start_or_buffer(request, action_env(env)))
    actions_.drop_refused(request, action_env(env));
}

void Player::release_button(ButtonId button, DeviceId device, EventId event, const PlayerEnv& env) {
  ButtonState& state = buttons_[button];
  if (state.holders != device_bit(device)) return set_device(state.holders, device, false);

  // A press that waits for a chord was made with this modifier down.
  const std::vector<RouteId>& modified = layout_->buttons[button].modifies;
  while (chords_.is_waiting(button) || (!modified.empty() && !chords_.waiting().empty()))
    resolve_first_waiting(env);
  resolve_due_waiting(env);
  if (std::exchange(state.withheld, false)) press_singles(state.press, kNoId, event, env);
  contexts_.for_each_by_priority(*layout_, routes_of(button),
                                 [&](RouteId id) { release_route(id, state.press, event, env); });
  sequences_.release(button, view(env));
  state.holders = 0;
  for (const RouteId id : modified) release_modifier(id, event, env);
  update_axes(button, env);
  apply_context_switches(env);
}

/// What fires on the release of its own button is left to do so.
void Player::release_modifier(RouteId id, EventId event, const PlayerEnv& env) {
  if (route(id).form != Form::tap) singles_.forget(id);
  sequences_.forget(id);
  rotations_[id].forget();
  repeats_.stop(id);
  actions_.release(id, event, env.events);
}

void Player::update_axes(ButtonId button, const PlayerEnv& env) {
  if (layout_->buttons[button].modifies.empty()) return axes_.on_button(button, axis_env(env));
  axes_.refresh(axis_env(env));
}

void Player::release_route(RouteId id, const Press& press, EventId event, const PlayerEnv& env) {
  if (is_axis(route(id).form) || !among(route(id).holders(), press.button)) return;
  const bool fires = singles_.release(id, view(env)) ||
                     (chords_.formed(id) && is_chord(*layout_, id, ChordPolicy::release));
  chords_.set_formed(id, false);
  rotations_[id].forget();
  repeats_.stop(id);
  if (fires) fire({id, event, press.control, true}, env);
  actions_.release(id, event, env.events);
}

// ---- The four chord policies ----

bool Player::interrupts_waiting(const Press& press) const {
  // The same press, as another binding reads it, is not another button.
  if (layout_->overlap(chords_.waiting().back().control, press.control)) return false;
  // Nor is a button on its way to being a d-pad's direction in the chord that is awaited.
  bool may_join = false;
  layout_->for_each_use(press.control, [&](const Use& use) {
    const Route& chord = route(use.route);
    may_join = may_join ||
               (!press.control.sector && chord.form == Form::chord &&
                is_dpad_sector(chord.members[use.member].control) && contexts_.live(use.route) &&
                among(chord.holders(), chords_.waiting().front().button));
  });
  if (may_join) return false;
  // Nor is a stick that only passes through the steps of a sequence.
  return !press.control.sector || std::ranges::any_of(routes_of(press.button), [this](RouteId id) {
    return contexts_.live(id) && (is_single(route(id).form) || route(id).form == Form::chord);
  });
}

/// Resolves the waiting presses that can make no chord with this one, to keep presses in order.
void Player::resolve_waiting_before(const Press& press, const PlayerEnv& env) {
  while (!chords_.waiting().empty() && interrupts_waiting(press) &&
         (press.button == kNoId || chords_.wait_ends(view(env), press.button) <= env.now())) {
    resolve_first_waiting(env);
  }
}

void Player::resolve_due_waiting(const PlayerEnv& env) {
  apply_context_switches(env);
  while (!chords_.waiting().empty() && chords_.wait_ends(view(env)) <= env.now()) {
    resolve_first_waiting(env);
  }
}

void Player::resolve_first_waiting(const PlayerEnv& env) {
  const RouteId chord = chords_.made_by_waiting(view(env));
  Press press = chords_.waiting().front();
  if (chord == kNoId) {
    chords_.stop_waiting(press.button, *layout_);
    dispatch(press, env);
  } else {
    for (const Press& waiting : chords_.waiting()) {
      if (among(route(chord).holders(), waiting.button)) press = waiting;
    }
    form_chords_like(chord, press, env);
  }
  apply_context_switches(env);
}

/// Passes on a press that does not wait, or no longer waits, for a `delay` chord.
void Player::dispatch(const Press& press, const PlayerEnv& env) {
  const RouteId chord = chords_.completed_by(press, view(env));
  if (chord != kNoId && !is_chord(*layout_, chord, ChordPolicy::additive)) {
    return form_chords_like(chord, press, env);
  }
  if (!Chords::has_chord(ChordPolicy::release, press, view(env))) {
    return press_singles(press, chord, EventId::none, env);
  }
  buttons_[press.button].withheld = true;
  if (chord != kNoId) form_chord(chord, press, env);
}

/// Forms a chord that takes its buttons from their singles, and any other on the same buttons.
void Player::form_chords_like(RouteId chord, const Press& last, const PlayerEnv& env) {
  for (const ButtonId button : route(chord).holders()) {
    if (button == last.button || chords_.is_waiting(button) || buttons_[button].withheld) continue;
    for (const RouteId id : routes_of(button)) {
      if (is_single(route(id).form)) cancel_binding(id, last.event, env);
    }
  }
  contexts_.for_each_by_priority(*layout_, routes_of(last.button), [&](RouteId id) {
    if (route(id).form == Form::chord && layout_->same_controls(id, chord) &&
        chords_.is_complete(id, view(env))) {
      form_chord(id, last, env);
    }
  });
  for (const ButtonId button : route(chord).holders()) consume_press(button);
}

void Player::form_chord(RouteId chord, const Press& last, const PlayerEnv& env) {
  assert(all_down(buttons_, route(chord).holders()));
  for (const ButtonId button : route(chord).holders()) {
    for (const RouteId id : routes_of(button)) {
      if (chords_.formed(id) && chord_length(*layout_, id) < chord_length(*layout_, chord)) {
        cancel_binding(id, last.event, env);
      }
    }
  }
  chords_.set_formed(chord, true);
  if (!is_chord(*layout_, chord, ChordPolicy::release))
    fire({chord, last.event, last.control}, env);
}

/// A chord or a sequence took the press, so the button's singles that have not fired never will.
void Player::consume_press(ButtonId button) {
  chords_.stop_waiting(button, *layout_);
  buttons_[button].withheld = false;
  singles_.interrupt_taps(buttons_[button].press, *layout_);
}

// ---- Why a press did nothing ----

void Player::report_drop(const Press& press, const PressOutcome& outcome,
                         const PlayerEnv& env) const {
  if (outcome.fired) return;
  const auto request = [&](RouteId id) { return Request{id, press.event, press.control}; };
  if (outcome.refused != kNoId)
    return actions_.drop_refused(request(outcome.refused), action_env(env));
  if (outcome.pending) return;
  const auto unbound = [&] {
    env.events.drop(DropReason::unbound, ActionId::none, press.event, press.control);
  };
  const Access use = best_use(press, env);
  // With no button of its own it may still be part of a d-pad, whose direction gives any drop.
  if (press.button == kNoId || routes_of(press.button).empty())
    return use == Access::absent ? unbound() : void();

  // The plain binding that the press came closest to; or else any binding of the button.
  struct Closest {
    Access access = Access::absent;
    RouteId route = kNoId;
  };
  Closest plain;
  Closest any;
  contexts_.for_each_by_priority(*layout_, routes_of(press.button), [&](RouteId id) {
    if (!has_modifiers_down(id, press.serial, view(env))) return;
    const Access access = contexts_.access(*layout_, id, layout_->buttons[press.button].control);
    if (access > any.access) any = {access, id};
    if (access > plain.access && is_single(route(id).form)) plain = {access, id};
  });

  if (plain.access == Access::disabled) {
    return actions_.drop(DropReason::disabled, request(plain.route), action_env(env));
  }
  // A stick passes through sectors all the time, so only a plainly bound one gives a drop.
  const bool passes_through = press.control.sector && !is_notch(press.control);
  const Closest& closest = plain.route != kNoId || passes_through ? plain : any;
  if (use == Access::live || (closest.route == kNoId && passes_through)) return;
  if (closest.route == kNoId) return unbound();
  actions_.drop(closest.access == Access::disabled ? DropReason::disabled : DropReason::shadowed,
                request(closest.route), action_env(env));
}

/// The best access that any binding has to the pressed control, as a member or as a modifier.
Access Player::best_use(const Press& press, const PlayerEnv& env) const {
  Access best = Access::absent;
  layout_->for_each_use(press.control, [&](const Use& use) {
    const ControlRef& control = route(use.route).members[use.member].control;
    if (has_modifiers_down(use.route, press.serial, view(env)))
      best = std::max(best, contexts_.access(*layout_, use.route, control));
  });
  for (const RouteId id : layout_->modified) {
    for (const ButtonId modifier : route(id).modifiers) {
      const ControlRef& control = layout_->buttons[modifier].control;
      if (layout_->overlap(control, press.control))
        best = std::max(best, contexts_.access(*layout_, id, control));
    }
  }
  return best;
}

// ---- Axes, and the buttons and rotations that are read from them ----

void Player::move(const AxisReport& report, const PlayerEnv& env) {
  axes_.on_report(report, axis_env(env));
  if (report.device.kind == DeviceKind::mouse && !layout_->notches.empty()) turn_wheel(report, env);
  const BoundedList<Crossing>& crossings = thresholds_.read(report, view(env));
  if (!crossings.empty())
    apply_crossings(crossings, report.device, report.device_time, report.axes.superseded, env);
  for (const RouteId id : layout_->rotations) {
    const ControlRef& stick = route(id).members.front().control;
    const AxisSet axes = axes_of(stick);
    if (stick.device.kind == report.device.kind && (axes & report.changed) != 0 &&
        (axes & report.axes.superseded) == 0) {
      track_rotation(id, report.device, env);
    }
  }
}

void Player::latch_axes(const AxisReport& report, const PlayerEnv& env) {
  for (const int id : layout_->watches_by_kind[index_of(report.device.kind)]) {
    const Watch& watch = layout_->watches[id];
    if ((watch.axes & report.changed) == 0) continue;
    for (const ButtonId button : watch.buttons) latch(button, env);
  }
  axes_.refresh(axis_env(env));
  end_step(env);
}

void Player::find_quiet_ranges(DeviceId device, const PlayerEnv& env) {
  quiet_.emplace(device);
  thresholds_.limit(*quiet_, env.devices.all[device].axes, view(env));
  axes_.limit(*quiet_, env.devices);
}

/// Releases come first, so that a stick leaves one sector before it enters the next.
void Player::apply_crossings(const BoundedList<Crossing>& crossings, DeviceId device,
                             Micros device_time, AxisSet superseded, const PlayerEnv& env) {
  const auto control_of = [&](const Crossing& crossing) {
    return on_device(layout_->watches[crossing.watch].control, device);
  };
  for (const Crossing& crossing : crossings) {
    if (!crossing.reported) {
      thresholds_.report(crossing, control_of(crossing), device_time, *layout_, env.events);
    }
  }
  for (const Crossing& crossing : crossings) {
    if (!crossing.seen) {
      release_button(crossing.button, device, thresholds_.log(crossing.watch).last_event(), env);
    }
  }
  for (const Crossing& crossing : crossings) {
    const ControlRef control = control_of(crossing);
    if (crossing.reported) thresholds_.report(crossing, control, device_time, *layout_, env.events);
    apply_press_crossing(crossing, control, (axes_of(control) & superseded) != 0, env);
  }
  end_step(env);
}

void Player::apply_press_crossing(const Crossing& crossing, const ControlRef& control,
                                  bool superseded, const PlayerEnv& env) {
  PressLog& log = thresholds_.log(crossing.watch);
  if (!env.focused || !layout_->buttons[crossing.button].is_press) log.mark_handled(control.device);
  if (!env.focused || superseded || !crossing.seen) return;
  if (has_device(buttons_[crossing.button].holders, control.device)) {
    return log.drop_if_unhandled(control, env.events);
  }
  log.mark_handled(control.device);
  const Press press{crossing.button, control, log.last_press(), env.now()};
  if (thresholds_.ignores_pending_press(crossing.button)) {
    buttons_[crossing.button] = {device_bit(control.device), press};
  } else {
    press_button(press, env);
  }
}

void Player::track_rotation(RouteId id, DeviceId device, const PlayerEnv& env) {
  const ButtonId stick = route(id).holders().front();
  const Press& push = buttons_[stick].press;
  if (!contexts_.live(id) || !has_device(buttons_[stick].holders, device) ||
      push.control.device != device || !has_modifiers_down(id, kAnyPress, view(env)) ||
      is_outranked(id, push.control, kAnyPress, view(env))) {
    return;
  }
  const Reading reading = thresholds_.reading(stick, env.devices.all[device].axes, *layout_);
  if (!rotations_[id].move(reading[0], reading[1], env.now())) return;
  fire({id, push.event, push.control, true}, env);
  end_step(env);
}

void Player::read_filtered_button(ButtonId button, const PlayerEnv& env) {
  const DeviceId device = thresholds_.last_device(button);
  if (!has_device(env.devices.of(device.kind), device)) return;
  const BoundedList<Crossing>& crossings = thresholds_.read_filtered(button, view(env));
  if (!crossings.empty()) {
    apply_crossings(crossings, device, thresholds_.device_time_of(crossings.front(), env.now()), 0,
                    env);
  }
  const RouteId filtered_by = layout_->buttons[button].filtered_by;
  if (route(filtered_by).form == Form::rotation) track_rotation(filtered_by, device, env);
}

// ---- Timers, filter ticks and frames ----

void Player::end_step(const PlayerEnv& env) {
  quiet_.reset();
  resolve_due_waiting(env);
  next_timer_ = std::min({actions_.next_timer(), singles_.next_timer(*layout_),
                          sequences_.next_timer(*layout_), debouncer_.next_timer(*layout_),
                          repeats_.next_timer(*layout_),
                          chords_.waiting().empty() ? kNever : chords_.wait_ends(view(env))});
}

void Player::run_timers(const PlayerEnv& env) {
  actions_.run_timers(action_env(env));
  resolve_due_waiting(env);
  release_debounced(env);

  const RouteId charged = sequences_.run_timers(view(env));
  if (charged != kNoId) {
    const auto serial = [this](ButtonId button) { return buttons_[button].press.serial; };
    const ButtonId last = std::ranges::max(route(charged).holders(), {}, serial);
    fire_sequence(charged, buttons_[last].press, env);
  }
  contexts_.for_each_by_priority(*layout_, layout_->holds, [&](RouteId id) {
    if (const std::optional<Press> press = singles_.take_due(id, env.now())) {
      fire({id, press->event, press->control}, env);
    }
  });
  contexts_.for_each_by_priority(*layout_, layout_->repeating, [&](RouteId id) {
    if (const std::optional<Request> request = repeats_.take_due(id, *layout_, env.now()))
      actions_.repeat(*request, action_env(env));
  });
  end_step(env);
}

void Player::tick(const PlayerEnv& env) {
  if (!axes_.steady()) {
    axes_.run_to(env.events.just_before());
    axes_.run_to(env.now());
  }
  for (const ButtonId button : thresholds_.filtered()) {
    FilterChain& filters = thresholds_.filters(button);
    if (filters.steady()) continue;
    filters.run_to(env.now());
    read_filtered_button(button, env);
  }
}

void Player::run_filters(Micros time) {
  // Filters that were at rest must also pass this instant's tick, or a command could wake them for
  // it.
  for (const ButtonId button : thresholds_.filtered()) thresholds_.filters(button).run_to(time);
  axes_.run_to(time);
}

void Player::deliver(Micros frame_length, const PlayerEnv& env) {
  for (const ButtonId button : thresholds_.filtered()) {
    FilterChain& filters = thresholds_.filters(button);
    const Axes before = filters.position();
    filters.tick_frame(frame_length);
    if (filters.position() != before) read_filtered_button(button, env);
  }
  axes_.deliver(frame_length);
}

void Player::restart_filters(const PlayerEnv& env) {
  grid_start_ = env.now();
  for (const ButtonId button : thresholds_.filtered()) {
    thresholds_.filters(button).restart(env.now());
    read_filtered_button(button, env);
  }
  axes_.restart_filters(env.now());
}

}  // namespace retap
