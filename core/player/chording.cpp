// The four chord policies.

#include <algorithm>

#include "player/player.hpp"

namespace retap {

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

}  // namespace retap
