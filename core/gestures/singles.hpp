#pragma once

#include <optional>
#include <vector>

#include "gestures/buttons.hpp"
#include "retap/bindings.hpp"
#include "support/bounded_list.hpp"

// The gestures of a single control: hold, tap, repeated taps and stick rotation.
namespace retap {

/// One player's timed gestures of one button: hold, tap and rapid taps. All count from the press
/// itself, even if a chord delayed it.
class Singles {
 public:
  explicit Singles(const Layout& layout) { extend(layout); }
  void extend(const Layout& layout) { singles_.resize(layout.routes.size()); }

  /// Whether the binding fires now.
  bool press(RouteId route, const Press& press, const GestureView& view);
  /// Whether the binding is a tap that fires now.
  bool release(RouteId route, const GestureView& view);
  /// Another control's press ends a row of taps.
  void break_rows(const Press& press, const Layout& layout);

  /// The press of a hold that is due, which is then no longer pending.
  std::optional<Press> take_due(RouteId route, Micros now);
  [[nodiscard]] Micros next_timer(const Layout& layout) const;

  void forget(RouteId route) { singles_[route] = {}; }
  void hand_over(RouteId from, RouteId to, bool still_held);

 private:
  struct State {
    bool pending = false;  ///< a hold or a tap whose button is down
    Press press;
    Micros deadline{};
    int taps = 0;
  };

  std::vector<State> singles_;  ///< by binding
};

/// Follows a stick round its gate, for one rotation binding.
class Sweep {
 public:
  Sweep() = default;
  explicit Sweep(const Rotation& rotation);

  /// The stick, pushed out, is now here. Whether that completes the rotation, which then counts
  /// anew.
  bool move(Fixed x, Fixed y, Micros now);
  void forget();
  /// Takes up where the other has got to, if both follow the same rotation.
  void continue_from(const Sweep& other);

 private:
  /// A place that the stick has left, and has not been behind since.
  struct Mark {
    Fixed swept;
    Micros left{};
  };

  void mark(Micros now);

  Fixed goal_;
  bool clockwise_ = false;
  Micros within_ = kNever;
  std::optional<Fixed> angle_;
  Fixed swept_;
  BoundedList<Mark> marks_;  ///< rising in both
};

}  // namespace retap
