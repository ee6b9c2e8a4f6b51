#include "gestures/chords.hpp"

#include <algorithm>

#include "gestures/modifiers.hpp"

namespace retap {
namespace {

/// Whether `test(RouteId)` holds for any binding that shares a button with the chord.
template <typename Test>
bool any_overlapping(const Layout& layout, RouteId chord, Test test) {
  return std::ranges::any_of(layout.routes[chord].holders(), [&](ButtonId button) {
    return std::ranges::any_of(layout.buttons[button].routes, test);
  });
}

}  // namespace

bool is_chord(const Layout& layout, RouteId route, ChordPolicy policy) {
  return layout.routes[route].form == Form::chord && layout.source<Chord>(route).policy == policy;
}

void Chords::extend(const Layout& layout) {
  chords_.resize(layout.routes.size());
  waiting_.reserve(layout.buttons.size());
}

bool Chords::has_chord(ChordPolicy policy, const Press& press, const GestureView& view) {
  return std::ranges::any_of(view.layout.buttons[press.button].routes, [&](RouteId route) {
    return is_chord(view.layout, route, policy) && view.contexts.accepts(route, press.serial) &&
           modifiers_allow(route, press, view);
  });
}

bool Chords::accepts(RouteId route, const Press& press, const GestureView& view) const {
  return view.contexts.accepts(route, press.serial) && press.serial > chords_[route].used_up_to &&
         !press.consumed && modifiers_allow(route, press, view);
}

bool Chords::is_waiting(ButtonId button) const {
  return std::ranges::find(waiting_, button, &Press::button) != waiting_.end();
}

void Chords::stop_waiting(ButtonId button, const Layout& layout) {
  if (!is_waiting(button)) return;
  for (const RouteId route : layout.buttons[button].routes) {
    State& chord = chords_[route];
    if (is_chord(layout, route, ChordPolicy::delay)) {
      chord.used_up_to = std::max(chord.used_up_to, waiting_.back().serial);
    }
  }
  waiting_.erase_if([button](const Press& press) { return press.button == button; });
}

Micros Chords::wait_ends(const GestureView& view, ButtonId next) const {
  const Press& first = waiting_.front();
  Micros ends{};
  for (const RouteId route : view.layout.buttons[first.button].routes) {
    if (!is_chord(view.layout, route, ChordPolicy::delay) || !accepts(route, first, view)) continue;
    const std::vector<ButtonId>& members = view.layout.routes[route].holders();
    const auto is_member = [&](const Press& press) { return among(members, press.button); };
    if (members.size() > waiting_.size() && std::ranges::all_of(waiting_, is_member) &&
        (next == kNoId || among(members, next))) {
      ends = std::max(ends, first.time + view.layout.source<Chord>(route).within);
    }
  }
  return ends;
}

bool Chords::is_complete(RouteId route, const GestureView& view) const {
  Micros first = kNever;
  Micros last{};
  for (const ButtonId button : view.layout.routes[route].holders()) {
    const ButtonState& state = view.buttons[button];
    if (state.holders == 0 || !accepts(route, state.press, view)) return false;
    first = std::min(first, state.press.time);
    last = std::max(last, state.press.time);
  }
  return last - first < view.layout.source<Chord>(route).within;
}

bool Chords::is_complete_and_waiting(RouteId route, const GestureView& view) const {
  return is_chord(view.layout, route, ChordPolicy::delay) && is_complete(route, view) &&
         std::ranges::all_of(view.layout.routes[route].holders(),
                             [this](ButtonId button) { return is_waiting(button); });
}

bool Chords::longer_is_waiting(RouteId route, const GestureView& view) const {
  return any_overlapping(view.layout, route, [&](RouteId other) {
    return chord_length(view.layout, other) > chord_length(view.layout, route) &&
           is_complete_and_waiting(other, view);
  });
}

RouteId Chords::made_by_waiting(const GestureView& view) const {
  RouteId made = kNoId;
  view.contexts.for_each_by_priority(
      view.layout, view.layout.buttons[waiting_.front().button].routes, [&](RouteId route) {
        if (made == kNoId && is_complete_and_waiting(route, view) &&
            !longer_is_waiting(route, view)) {
          made = route;
        }
      });
  return made;
}

bool Chords::is_overridden(RouteId route, const GestureView& view) const {
  const Layout& layout = view.layout;
  return any_overlapping(layout, route, [&](RouteId other) {
    if (!formed(other)) return false;
    if (chord_length(layout, other) != chord_length(layout, route)) {
      return chord_length(layout, other) > chord_length(layout, route);
    }
    const bool both_add = is_chord(layout, route, ChordPolicy::additive) &&
                          is_chord(layout, other, ChordPolicy::additive);
    return !both_add && !layout.same_controls(route, other);
  });
}

bool Chords::completes(RouteId route, const Press& press, const GestureView& view) const {
  const Route& chord = view.layout.routes[route];
  if (chord.form != Form::chord || is_chord(view.layout, route, ChordPolicy::delay)) return false;
  const auto came_later = [&](ButtonId id) { return view.buttons[id].press.serial > press.serial; };
  return !formed(route) && is_complete(route, view) &&
         std::ranges::none_of(chord.holders(), came_later) && !is_overridden(route, view);
}

RouteId Chords::completed_by(const Press& press, const GestureView& view) const {
  RouteId longest = kNoId;
  view.contexts.for_each_by_priority(
      view.layout, view.layout.buttons[press.button].routes, [&](RouteId route) {
        if (chord_length(view.layout, route) > chord_length(view.layout, longest) &&
            completes(route, press, view)) {
          longest = route;
        }
      });
  return longest;
}

}  // namespace retap
