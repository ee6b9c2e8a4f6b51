// A button's press and release, on their way to its bindings.

#include <utility>

#include "player/player.hpp"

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

}  // namespace retap
