#pragma once

#include "retap/bindings.hpp"
#include "retap/input.hpp"

namespace retap {

/// The filters of one binding for one player, with their state. A copyable value that allocates
/// only when it is made or copied.
class FilterChain {
 public:
  /// A control's parts. Only the infrared camera has four.
  using Reading = std::array<Fixed, 4>;

  /// `binding` has been validated. Its `speed`, if any, makes the chain give movement.
  FilterChain(const Binding& binding, ControlType type, int parts);

  /// A new position of an absolute control, or a movement of a relative one. The caller has run
  /// the ticks before `time`, and runs the one at `time` afterwards.
  void apply(Micros time, const Reading& reading);

  /// Runs the ticks of the 1 ms grid up to and including `time`. Free once `settled`.
  void run_to(Micros time);

  /// Whether no tick can change `position` or `movement` before the next `apply`.
  [[nodiscard]] bool settled() const;

  /// The once-a-frame filters' tick, `length` after the one before.
  void tick_frame(Micros length);

  /// Goes to rest at once and forgets everything, as when the device is unplugged.
  void reset();

  /// Moves the grid to start at `time`, and jumps to where the last reading would settle.
  void restart(Micros time);

  [[nodiscard]] bool gives_movement() const;
  [[nodiscard]] Axes position() const;

  /// The movement that has come out since the last call.
  Axes take_movement();
};

}  // namespace retap
