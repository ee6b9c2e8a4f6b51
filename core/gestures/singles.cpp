#include "gestures/singles.hpp"

#include <algorithm>
#include <utility>

namespace retap {

bool Singles::press(RouteId route, const Press& press, const GestureView& view) {
  const Layout& layout = view.layout;
  State& state = singles_[route];
  switch (layout.routes[route].form) {
    case Form::hold:
      state = {true, press, press.time + layout.source<Hold>(route).duration};
      return take_due(route, view.now).has_value();
    case Form::tap:
      state = {true, press, press.time + layout.source<Tap>(route).shorter_than};
      return false;
    case Form::taps: {
      const Taps& taps = layout.source<Taps>(route);
      const int count = press.time < state.deadline ? state.taps + 1 : 1;
      state = {false, press, press.time + taps.gap, count >= taps.count ? 0 : count};
      return count >= taps.count;
    }
    default:
      return true;
  }
}

bool Singles::release(RouteId route, const GestureView& view) {
  State& state = singles_[route];
  return std::exchange(state.pending, false) && view.layout.routes[route].form == Form::tap &&
         view.now < state.deadline;
}

void Singles::break_rows(const Press& press, const Layout& layout) {
  if (press.control.sector) return;
  for (const RouteId route : layout.rapid_taps) {
    if (!layout.overlap(layout.source<Taps>(route).control, press.control)) forget(route);
  }
}

std::optional<Press> Singles::take_due(RouteId route, Micros now) {
  State& state = singles_[route];
  if (!state.pending || now < state.deadline) return std::nullopt;
  state.pending = false;
  return state.press;
}

Micros Singles::next_timer(const Layout& layout) const {
  Micros next = kNever;
  for (const RouteId route : layout.holds) {
    if (singles_[route].pending) next = std::min(next, singles_[route].deadline);
  }
  return next;
}

void Singles::hand_over(RouteId from, RouteId to, bool still_held) {
  singles_[to] = singles_[from];
  if (!still_held) singles_[to].pending = false;
}

}  // namespace retap
