#pragma once

#include <cassert>
#include <vector>

#include "gestures/buttons.hpp"
#include "support/bounded_list.hpp"

namespace retap {

/// One player's chords: which have formed, and the presses that wait for one under `delay`.
///
///   x   ____/‾‾‾‾‾‾‾‾‾‾‾‾      x waits from its press. If y comes inside the window, the
///   y   _______/‾‾‾‾‾‾‾‾‾      chord forms then; if not, x's single fires as it closes.
///           [  window  )
///
/// The waiting presses all belong to one chord that can still form. When that stops being so, they
/// leave from the front, each as part of a shorter chord or as a single.
class Chords {
 public:
  explicit Chords(const Layout& layout) { extend(layout); }
  void extend(const Layout& layout);

  /// Whether a chord with this policy accepts the press.
  [[nodiscard]] static bool has_chord(ChordPolicy policy, const Press& press,
                                      const GestureView& view);

  [[nodiscard]] const BoundedList<Press>& waiting() const { return waiting_; }
  [[nodiscard]] bool is_waiting(ButtonId button) const;
  void wait(const Press& press) {
    assert(!is_waiting(press.button));
    waiting_.push_back(press);
  }
  /// The button's press waits no more, and no waiting press can make a `delay` chord with it.
  void stop_waiting(ButtonId button, const Layout& layout);

  /// When the last window closes of the chords that the waiting presses, and `next` if there is
  /// one, can still become. 0 if there are none.
  [[nodiscard]] Micros wait_ends(const GestureView& view, ButtonId next = kNoId) const;

  /// The chord that the first waiting press has made with other waiting ones, if any.
  [[nodiscard]] RouteId made_by_waiting(const GestureView& view) const;
  /// The longest chord, other than under `delay`, that this press completes.
  [[nodiscard]] RouteId completed_by(const Press& press, const GestureView& view) const;
  /// Whether the route is such a chord, of any length, and no chord that has formed beats it.
  [[nodiscard]] bool completes(RouteId route, const Press& press, const GestureView& view) const;
  /// Whether all its buttons are down, and were pressed inside its window.
  [[nodiscard]] bool is_complete(RouteId route, const GestureView& view) const;

  /// A chord has formed from its last press until its first release.
  [[nodiscard]] bool formed(RouteId route) const { return chords_[route].formed; }
  void set_formed(RouteId route, bool formed) { chords_[route].formed = formed; }
  void transfer(RouteId from, RouteId to) { chords_[to] = chords_[from]; }

 private:
  struct State {
    bool formed = false;
    PressSerial used_up_to = 0;  ///< presses up to this one can no longer form it
  };

  [[nodiscard]] bool accepts(RouteId route, const Press& press, const GestureView& view) const;
  [[nodiscard]] bool is_complete_and_waiting(RouteId route, const GestureView& view) const;
  [[nodiscard]] bool longer_is_waiting(RouteId route, const GestureView& view) const;
  [[nodiscard]] bool is_overridden(RouteId route, const GestureView& view) const;

  std::vector<State> chords_;  ///< by binding
  BoundedList<Press> waiting_;
};

/// Whether the route is a chord with this policy.
bool is_chord(const Layout& layout, RouteId route, ChordPolicy policy);

inline std::size_t chord_length(const Layout& layout, RouteId route) {
  return route == kNoId ? 0 : layout.routes[route].members.size();
}

}  // namespace retap
