#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "actions/actions.hpp"

namespace retap {

/// When each of one player's held bindings next repeats.
///
///   button  __/‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾\__
///   starts    |  repeat_delay  | repeat | repeat
class Repeats {
 public:
  explicit Repeats(const Layout& layout) { extend(layout); }
  void extend(const Layout& layout) { states_.resize(layout.routes.size()); }

  /// The binding fired, whether or not its tags let the action start.
  void begin(const Request& request, const Layout& layout, Micros now) {
    const Binding& binding = layout.bindings.bindings[request.route];
    if (binding.repeat && !request.instant)
      states_[request.route] = {request, now + binding.repeat_delay.value_or(*binding.repeat)};
  }
  void stop(RouteId route) { states_[route].due = kNever; }

  /// The repeat that is due, if any. The next is then a period later.
  std::optional<Request> take_due(RouteId route, const Layout& layout, Micros now) {
    State& state = states_[route];
    if (now < state.due) return std::nullopt;
    state.due = now + *layout.bindings.bindings[route].repeat;
    return state.request;
  }

  [[nodiscard]] Micros next_timer(const Layout& layout) const {
    Micros next = kNever;
    for (const RouteId route : layout.repeating) next = std::min(next, states_[route].due);
    return next;
  }

  /// `to` keeps the rhythm of `from`, if it repeats too and has none of its own yet.
  void transfer(RouteId from, RouteId to, const Layout& layout) {
    if (!layout.bindings.bindings[to].repeat || states_[to].due != kNever) return;
    states_[to] = states_[from];
    states_[to].request.route = to;
  }

 private:
  struct State {
    Request request;
    Micros due = kNever;
  };

  std::vector<State> states_;  ///< by binding
};

}  // namespace retap
