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
  /// Another control's press resets the count of taps.
  void interrupt_taps(const Press& press, const Layout& layout);

  /// The press of a hold that is due, which is then no longer pending.
  std::optional<Press> take_due(RouteId route, Micros now);
  [[nodiscard]] Micros next_timer(const Layout& layout) const;

  void forget(RouteId route) { singles_[route] = {}; }
  void transfer(RouteId from, RouteId to, bool still_held);

 private:
  struct State {
    bool pending = false;  ///< a hold or a tap whose button is down
    Press press;
    Micros deadline{};
    int taps = 0;
  };

  std::vector<State> singles_;  ///< by binding
};

/// Adds up how far a stick has turned, for one rotation binding.
///
/// The rotation may start anywhere, so marks record angles that the stick has passed, and when. It
/// is complete once the stick is `degrees` past the oldest mark that is still within the time
/// limit. Turning back removes the marks that are then ahead of the stick.
class RotationTracker {
 public:
  RotationTracker() = default;
  explicit RotationTracker(const Rotation& rotation);

  /// Takes the pushed stick's position. True if that completes the rotation, which then restarts.
  bool move(Fixed x, Fixed y, Micros now);
  void forget();
  /// Copies the other's progress, if both track the same rotation.
  void continue_from(const RotationTracker& other);

 private:
  /// An angle that the stick has passed and not gone back behind, and when it left it.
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
  BoundedList<Mark> marks_;  ///< by rising angle and time
};

}  // namespace retap
