#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "layout/layout.hpp"

namespace retap {

/// The releases that one player's debounced buttons are holding back.
///
///   switch  __/‾\_/‾‾‾‾‾‾‾‾\_/‾\__________      A press counts at once. A release counts when it
///   button  __/‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾‾\___      has lasted for `debounce`, and a press before
///   then
///                              [       )         undoes it.
class Debouncer {
 public:
  struct Release {
    DeviceId device;
    EventId event = EventId::none;
    Micros due{};
  };

  explicit Debouncer(const Layout& layout) { extend(layout); }
  void extend(const Layout& layout) { states_.resize(layout.buttons.size()); }

  void hold_back(ButtonId button, const Release& release) { states_[button].release = release; }
  [[nodiscard]] bool is_due(ButtonId button, Micros now) const {
    return states_[button].release && states_[button].release->due <= now;
  }
  std::optional<Release> take(ButtonId button) {
    return std::exchange(states_[button].release, std::nullopt);
  }

  /// These two go by the device's clock, since a sampler may bunch a frame's samples together.
  void bounces_until(ButtonId button, Micros device_time) {
    states_[button].bounce_ends = device_time;
  }
  [[nodiscard]] bool is_bounce(ButtonId button, Micros device_time) const {
    return device_time < states_[button].bounce_ends;
  }

  [[nodiscard]] Micros next_timer(const Layout& layout) const {
    Micros next = kNever;
    for (const ButtonId button : layout.debounced) {
      if (states_[button].release) next = std::min(next, states_[button].release->due);
    }
    return next;
  }

  void forget(ButtonId button) { states_[button] = {}; }

 private:
  struct State {
    std::optional<Release> release;
    Micros bounce_ends = -kNever;
  };

  std::vector<State> states_;  ///< by button
};

}  // namespace retap
