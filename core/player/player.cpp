// The way from a player's input to actions. player.hpp has the overview.

#include "player/player.hpp"

#include <algorithm>
#include <utility>

namespace retap {
namespace {

/// Calls `visit(ButtonId)` for each button that a digital control is. Returns whether there is any.
template <typename Visit>
bool for_each_button(const Layout& layout, const ControlRef& control, Visit visit) {
  const auto found = layout.digital_buttons.find(control.parts[0]);
  if (found == layout.digital_buttons.end()) return false;
  bool any = false;
  for (const ButtonId button : found->second) {
    if (!has_device(layout.buttons[button].devices, control.device)) continue;
    visit(button);
    any = true;
  }
  return any;
}

}  // namespace

// ---- Presses and releases ----

void Player::press(const ControlRef& control, EventId event, const Turn& turn) {
  const auto press_as = [&](ButtonId button) {
    press_button({button, control, event, turn.moment.now}, turn);
  };
  if (!for_each_button(*layout_, control, press_as)) press_as(kNoId);
  finish(turn);
}

void Player::release(const ControlRef& control, EventId event, const Turn& turn) {
  for_each_button(*layout_, control,
                  [&](ButtonId button) { release_button(button, control.device, event, turn); });
  finish(turn);
}

void Player::press_button(Press press, const Turn& turn) {
  const bool bound = press.button != kNoId;
  if (bound && (buttons_[press.button].holders != 0 || !layout_->buttons[press.button].is_press)) {
    ButtonState& state = buttons_[press.button];
    if (state.holders == 0) state.press = press;
    return set_device(state.holders, press.control.device, true);
  }

  make_way(press, turn);
  press.serial = next_press_++;
  if (bound) {
    buttons_[press.button] = {device_bit(press.control.device), press};
    axes_.on_button(press.button, axis_scene(turn));
  }

  const RouteId matched = sequences_.press(press, view(turn));
  if (!bound) {
    singles_.break_rows(press, *layout_);
    return explain(press, {}, turn);
  }
  press.answered = buttons_[press.button].press.answered = matched != kNoId;
  const bool exclusive = press.answered && serve_sequence(matched, press, turn);
  if (!exclusive && Chords::governs(ChordPolicy::delay, press, view(turn))) {
    chords_.wait(press);
  } else if (!exclusive) {
    dispatch(press, turn);
  }
  settle_waiting(turn);
}

/// Returns whether the sequence keeps its last press to itself.
bool Player::serve_sequence(RouteId matched, const Press& press, const Turn& turn) {
  bool exclusive = false;
  reach_.search(*layout_, routes_of(press.button), [&](RouteId id) {
    if (route(id).form != Form::sequence || !sequences_.complete(id) ||
        !layout_->same_controls(id, matched)) {
      return;
    }
    fire({id, press.event, press.control}, turn);
    exclusive = exclusive || layout_->source<Sequence>(id).exclusive;
  });
  sequences_.use_up(matched, *layout_);
  if (exclusive) {
    for (const ButtonId button : route(matched).holders()) {
      spend(button);
      buttons_[button].press.spent = true;
    }
  }
  return exclusive;
}

/// `chord` is an additive one that the press completes. `released` is set if the press was
/// withheld until its release.
void Player::serve_singles(const Press& press, RouteId chord, EventId released, const Turn& turn) {
  const bool at_release = released != EventId::none;
  Service service{.fired = press.answered || chord != kNoId};
  singles_.break_rows(press, *layout_);
  reach_.search(*layout_, routes_of(press.button), [&](RouteId id) {
    const Form form = route(id).form;
    if (is_chord(*layout_, id, ChordPolicy::additive) &&
        chord_length(*layout_, id) == chord_length(*layout_, chord) &&
        chords_.completes(id, press, view(turn))) {
      return form_chord(id, press, turn);
    }
    if (!is_single(form) || !reach_.hears(id, press.serial)) return;
    const Request request{id, at_release ? released : press.event, press.control,
                          at_release || form == Form::taps};
    if (!singles_.press(id, press, view(turn))) {
      service.pending = true;
    } else if (actions_.ask(request, scene(turn))) {
      service.fired = true;
    } else if (service.refused == kNoId) {
      service.refused = id;
    }
  });
  explain(press, service, turn);
}

void Player::fire(const Request& request, const Turn& turn) {
  if (!actions_.ask(request, scene(turn))) actions_.refuse(request, scene(turn));
}

void Player::release_button(ButtonId button, DeviceId device, EventId event, const Turn& turn) {
  ButtonState& state = buttons_[button];
  if (state.holders != device_bit(device)) return set_device(state.holders, device, false);

  while (chords_.is_waiting(button)) serve_first_waiting(turn);
  settle_waiting(turn);
  if (std::exchange(state.withheld, false)) serve_singles(state.press, kNoId, event, turn);
  reach_.search(*layout_, routes_of(button),
                [&](RouteId id) { release_route(id, state.press, event, turn); });
  sequences_.release(button, view(turn));
  state.holders = 0;
  axes_.on_button(button, axis_scene(turn));
  follow_switches(turn);
}

void Player::release_route(RouteId id, const Press& press, EventId event, const Turn& turn) {
  if (is_axis(route(id).form) || !among(route(id).holders(), press.button)) return;
  const bool fires = singles_.release(id, view(turn)) ||
                     (chords_.formed(id) && is_chord(*layout_, id, ChordPolicy::release));
  chords_.set_formed(id, false);
  sweeps_[id].forget();
  if (fires) fire({id, event, press.control, true}, turn);
  actions_.let_go(id, event, turn.moment);
}

// ---- The four chord policies ----

bool Player::interrupts_waiting(const Press& press) const {
  // The same press, as another binding reads it, is not another button.
  if (layout_->overlap(chords_.waiting().back().control, press.control)) return false;
  // Nor is a stick that only passes through the steps of a sequence.
  return !press.control.sector || std::ranges::any_of(routes_of(press.button), [this](RouteId id) {
    return reach_.live(id) && (is_single(route(id).form) || route(id).form == Form::chord);
  });
}

/// Serves the waiting presses that can make no chord with this one, so that presses keep their
/// order.
void Player::make_way(const Press& press, const Turn& turn) {
  while (
      !chords_.waiting().empty() && interrupts_waiting(press) &&
      (press.button == kNoId || chords_.wait_ends(view(turn), press.button) <= turn.moment.now)) {
    serve_first_waiting(turn);
  }
}

void Player::settle_waiting(const Turn& turn) {
  follow_switches(turn);
  while (!chords_.waiting().empty() && chords_.wait_ends(view(turn)) <= turn.moment.now) {
    serve_first_waiting(turn);
  }
}

void Player::serve_first_waiting(const Turn& turn) {
  const RouteId chord = chords_.made_by_waiting(view(turn));
  Press press = chords_.waiting().front();
  if (chord == kNoId) {
    chords_.stop_waiting(press.button, *layout_);
    dispatch(press, turn);
  } else {
    for (const Press& waiting : chords_.waiting()) {
      if (among(route(chord).holders(), waiting.button)) press = waiting;
    }
    form_chords_like(chord, press, turn);
  }
  follow_switches(turn);
}

/// A press that waits for no `delay` chord.
void Player::dispatch(const Press& press, const Turn& turn) {
  const RouteId chord = chords_.completed_by(press, view(turn));
  if (chord != kNoId && !is_chord(*layout_, chord, ChordPolicy::additive)) {
    return form_chords_like(chord, press, turn);
  }
  if (!Chords::governs(ChordPolicy::release, press, view(turn))) {
    return serve_singles(press, chord, EventId::none, turn);
  }
  buttons_[press.button].withheld = true;
  if (chord != kNoId) form_chord(chord, press, turn);
}

/// Forms a chord that takes its buttons from their singles, and any other on the same buttons.
void Player::form_chords_like(RouteId chord, const Press& last, const Turn& turn) {
  for (const ButtonId button : route(chord).holders()) {
    if (button == last.button || chords_.is_waiting(button) || buttons_[button].withheld) continue;
    for (const RouteId id : routes_of(button)) {
      if (is_single(route(id).form)) withdraw(id, last.event, turn);
    }
  }
  reach_.search(*layout_, routes_of(last.button), [&](RouteId id) {
    if (route(id).form == Form::chord && layout_->same_controls(id, chord) &&
        chords_.is_whole(id, view(turn))) {
      form_chord(id, last, turn);
    }
  });
  for (const ButtonId button : route(chord).holders()) spend(button);
}

void Player::form_chord(RouteId chord, const Press& last, const Turn& turn) {
  for (const ButtonId button : route(chord).holders()) {
    for (const RouteId id : routes_of(button)) {
      if (chords_.formed(id) && chord_length(*layout_, id) < chord_length(*layout_, chord)) {
        withdraw(id, last.event, turn);
      }
    }
  }
  chords_.set_formed(chord, true);
  if (!is_chord(*layout_, chord, ChordPolicy::release))
    fire({chord, last.event, last.control}, turn);
}

/// The button's press was taken, so its singles that have not fired never will.
void Player::spend(ButtonId button) {
  chords_.stop_waiting(button, *layout_);
  buttons_[button].withheld = false;
  singles_.break_rows(buttons_[button].press, *layout_);
}

// ---- Why a press did nothing ----

void Player::explain(const Press& press, const Service& service, const Turn& turn) const {
  if (service.fired) return;
  const auto request = [&](RouteId id) { return Request{id, press.event, press.control}; };
  if (service.refused != kNoId) return actions_.refuse(request(service.refused), scene(turn));
  if (service.pending) return;
  const auto unbound = [&] {
    turn.moment.drop(DropReason::unbound, ActionId::none, press.event, press.control);
  };
  if (press.button == kNoId) return unbound();

  // The plain binding that the press came closest to; or else any binding of the button.
  struct Closest {
    Access access = Access::absent;
    RouteId route = kNoId;
  };
  Closest plain;
  Closest any;
  reach_.search(*layout_, routes_of(press.button), [&](RouteId id) {
    const Access access = reach_.access(*layout_, id, layout_->buttons[press.button].control);
    if (access > any.access) any = {access, id};
    if (access > plain.access && is_single(route(id).form)) plain = {access, id};
  });
  bool has_another_use = false;
  layout_->for_each_use(press.control, [&](const Use& use) {
    const ControlRef& control = route(use.route).members[use.member].control;
    has_another_use =
        has_another_use || reach_.access(*layout_, use.route, control) == Access::live;
  });

  if (plain.access == Access::disabled) {
    return actions_.drop(DropReason::disabled, request(plain.route), scene(turn));
  }
  // A stick passes through sectors all the time, so only one that is a plain binding is missed.
  const Closest& closest = plain.route != kNoId || press.control.sector ? plain : any;
  if (has_another_use || (closest.route == kNoId && press.control.sector)) return;
  if (closest.route == kNoId) return unbound();
  actions_.drop(closest.access == Access::disabled ? DropReason::disabled : DropReason::shadowed,
                request(closest.route), scene(turn));
}

// ---- Axes, and the buttons and rotations that are read from them ----

void Player::move(const AxisReport& report, const Turn& turn) {
  axes_.on_report(report, axis_scene(turn));
  const BoundedList<Crossing>& crossings = thresholds_.read(report, view(turn));
  if (!crossings.empty())
    cross(crossings, report.device, report.device_time, report.axes.superseded, turn);
  for (const RouteId id : layout_->rotations) {
    const ControlRef& stick = route(id).members.front().control;
    const AxisSet axes = axes_of(stick);
    if (stick.device.kind == report.device.kind && (axes & report.changed) != 0 &&
        (axes & report.axes.superseded) == 0) {
      sweep(id, report.device, turn);
    }
  }
}

void Player::latch_axes(const AxisReport& report, const Turn& turn) {
  for (const int id : layout_->watches_by_kind[index_of(report.device.kind)]) {
    const Watch& watch = layout_->watches[id];
    if ((watch.axes & report.changed) == 0) continue;
    for (const ButtonId button : watch.buttons) latch(button, turn);
  }
  axes_.refresh(axis_scene(turn));
  finish(turn);
}

void Player::find_calm(DeviceId device, const Turn& turn) {
  calm_.emplace(device);
  thresholds_.limit(*calm_, turn.hands.devices[device].axes, view(turn));
  axes_.limit(*calm_, turn.hands);
}

/// Releases come first, so that a stick leaves one sector before it enters the next.
void Player::cross(const BoundedList<Crossing>& crossings, DeviceId device, Micros device_time,
                   AxisSet superseded, const Turn& turn) {
  const auto control_of = [&](const Crossing& crossing) {
    return on_device(layout_->watches[crossing.watch].control, device);
  };
  for (const Crossing& crossing : crossings) {
    if (!crossing.reported) {
      thresholds_.report(crossing, control_of(crossing), device_time, *layout_, turn.moment);
    }
  }
  for (const Crossing& crossing : crossings) {
    if (!crossing.seen) {
      release_button(crossing.button, device, thresholds_.log(crossing.watch).last_event(), turn);
    }
  }
  for (const Crossing& crossing : crossings) {
    const ControlRef control = control_of(crossing);
    if (crossing.reported)
      thresholds_.report(crossing, control, device_time, *layout_, turn.moment);
    cross_down(crossing, control, (axes_of(control) & superseded) != 0, turn);
  }
  finish(turn);
}

void Player::cross_down(const Crossing& crossing, const ControlRef& control, bool superseded,
                        const Turn& turn) {
  PressLog& log = thresholds_.log(crossing.watch);
  if (!turn.focused || !layout_->buttons[crossing.button].is_press) log.settle(control.device);
  if (!turn.focused || superseded || !crossing.seen) return;
  if (has_device(buttons_[crossing.button].holders, control.device)) {
    return log.lose(control, turn.moment);
  }
  log.settle(control.device);
  const Press press{crossing.button, control, log.last_press(), turn.moment.now};
  if (thresholds_.is_pull_ignored(crossing.button)) {
    buttons_[crossing.button] = {device_bit(control.device), press};
  } else {
    press_button(press, turn);
  }
}

void Player::sweep(RouteId id, DeviceId device, const Turn& turn) {
  const ButtonId stick = route(id).holders().front();
  const Press& push = buttons_[stick].press;
  if (!reach_.live(id) || !has_device(buttons_[stick].holders, device) ||
      push.control.device != device) {
    return;
  }
  const Reading reading = thresholds_.reading(stick, turn.hands.devices[device].axes, *layout_);
  if (!sweeps_[id].move(reading[0], reading[1], turn.moment.now)) return;
  fire({id, push.event, push.control, true}, turn);
  finish(turn);
}

void Player::read_filtered_button(ButtonId button, const Turn& turn) {
  const DeviceId device = thresholds_.last_device(button);
  if (!has_device(turn.hands.of(device.kind), device)) return;
  const BoundedList<Crossing>& crossings = thresholds_.read_filtered(button, view(turn));
  if (!crossings.empty()) {
    cross(crossings, device, thresholds_.device_time_of(crossings.front(), turn.moment.now), 0,
          turn);
  }
  const RouteId filtered_by = layout_->buttons[button].filtered_by;
  if (route(filtered_by).form == Form::rotation) sweep(filtered_by, device, turn);
}

// ---- Timers, filter ticks and frames ----

void Player::finish(const Turn& turn) {
  calm_.reset();
  settle_waiting(turn);
  next_timer_ = std::min({actions_.next_timer(), singles_.next_timer(*layout_),
                          sequences_.next_timer(*layout_),
                          chords_.waiting().empty() ? kNever : chords_.wait_ends(view(turn))});
}

void Player::run_timers(const Turn& turn) {
  actions_.run_timers(scene(turn));
  settle_waiting(turn);

  const RouteId charged = sequences_.run_timers(view(turn));
  if (charged != kNoId) {
    const auto serial = [this](ButtonId button) { return buttons_[button].press.serial; };
    const ButtonId last = std::ranges::max(route(charged).holders(), {}, serial);
    serve_sequence(charged, buttons_[last].press, turn);
  }
  reach_.search(*layout_, layout_->holds, [&](RouteId id) {
    if (const std::optional<Press> press = singles_.take_due(id, turn.moment.now)) {
      fire({id, press->event, press->control}, turn);
    }
  });
  finish(turn);
}

void Player::tick(const Turn& turn) {
  if (!axes_.steady()) {
    axes_.run_to(turn.moment.just_before());
    axes_.run_to(turn.moment.now);
  }
  for (const ButtonId button : thresholds_.filtered()) {
    FilterChain& filters = thresholds_.filters(button);
    if (filters.steady()) continue;
    filters.run_to(turn.moment.now);
    read_filtered_button(button, turn);
  }
}

void Player::run_filters(Micros time) {
  // Filters that were at rest must also pass this instant's tick, or a command could wake them for
  // it.
  for (const ButtonId button : thresholds_.filtered()) thresholds_.filters(button).run_to(time);
  axes_.run_to(time);
}

void Player::deliver(Micros frame_length, const Turn& turn) {
  for (const ButtonId button : thresholds_.filtered()) {
    FilterChain& filters = thresholds_.filters(button);
    const Axes before = filters.position();
    filters.tick_frame(frame_length);
    if (filters.position() != before) read_filtered_button(button, turn);
  }
  axes_.deliver(frame_length);
}

void Player::restart_filters(const Turn& turn) {
  grid_start_ = turn.moment.now;
  for (const ButtonId button : thresholds_.filtered()) {
    thresholds_.filters(button).restart(turn.moment.now);
    read_filtered_button(button, turn);
  }
  axes_.restart_filters(turn.moment.now);
}

}  // namespace retap
