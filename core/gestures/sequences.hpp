#pragma once

#include <optional>
#include <vector>

#include "gestures/buttons.hpp"

namespace retap {

/// One player's sequences, such as down, right, punch.
///
/// There is no history of presses to overflow. Each step stores only the latest match of the steps
/// up to it, since a later match leaves more time for the rest than an earlier one:
///
///   press down    step 0 is matched
///   press right   step 1 extends step 0's match, if `gap` and `within` allow
///   press punch   step 2 extends step 1's, and the sequence is complete
///
/// A step that is a chord or a charge is an `Attempt` until all its buttons are down and have been
/// held for long enough. Unless the sequence is `loose`, any other button clears the matches.
///
/// A first step that is a direction is matched for as long as it is held, whenever it was pressed.
/// So a motion can start from walking forward.
class Sequences {
 public:
  explicit Sequences(const Layout& layout) { extend(layout); }
  void extend(const Layout& layout);

  /// The longest sequence that this press completes, if any.
  RouteId press(const Press& press, const GestureView& view);
  void release(ButtonId button, const GestureView& view);

  /// A sequence that ends in a charge completes on a timer. As `press`.
  RouteId run_timers(const GestureView& view);
  [[nodiscard]] Micros next_timer(const Layout& layout) const;

  /// Whether the last `press` or `run_timers` completed it, longest or not.
  [[nodiscard]] bool complete(RouteId route) const {
    return steps_[route].back().matched.has_value();
  }
  /// The presses of a complete sequence count for no other match.
  void use_up(RouteId route, const Layout& layout);

  void forget(RouteId route);
  void transfer(RouteId from, RouteId to);

 private:
  /// The steps up to some step, matched.
  struct Progress {
    Micros began{};
    Micros latest{};
    PressSerial first_press = 0;
    PressSerial last_press = 0;
  };

  /// A step under way: some of a chord's buttons are down, or a charge is being held.
  struct Attempt {
    Progress progress;  ///< `latest` is this step's latest press
    Micros opened{};
    PressSerial opened_by = 0;
    std::size_t buttons_down = 0;
  };

  struct Step {
    std::optional<Progress> matched;
    std::optional<Attempt> attempt;
  };

  void press(RouteId route, const Press& press, const GestureView& view);
  void press_step(RouteId route, std::size_t index, const Press& press, const GestureView& view);
  /// When the step's charge is full; never, unless all its buttons are down.
  [[nodiscard]] Micros charged_at(RouteId route, std::size_t index, const Layout& layout) const;
  [[nodiscard]] std::optional<Progress> progress_at(RouteId route, std::size_t index,
                                                    const GestureView& view) const;
  [[nodiscard]] RouteId longest_complete(const GestureView& view) const;

  std::vector<std::vector<Step>> steps_;  ///< by binding
};

}  // namespace retap
