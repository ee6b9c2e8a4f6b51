#pragma once

#include <variant>

#include "filters/motion.hpp"
#include "filters/shaping.hpp"
#include "filters/signal.hpp"
#include "filters/smoothing.hpp"

namespace retap {

/// When a filter's output changes.
enum class FilterClock : std::uint8_t { at_once, grid, frame };

/// One filter in a chain.
struct FilterStage {
  using Work = std::variant<Deadzone, Clamp, Quantize, Scale, Invert, Curve, LowpassState,
                            AverageState, SettleState, SnapbackState, TiltState>;

  Work work;
  FilterClock clock = FilterClock::at_once;
  bool awake = false;  ///< its next tick may change something
  Axes input{};        ///< what its next tick will read

  /// The output for `input`, `length` after the last step.
  Axes step(Micros length) {
    return std::visit(
        [&](auto& filter) {
          if constexpr (requires { filter.settled(); }) {
            const Axes output = filter.tick(input, length);
            awake = !filter.settled();
            return output;
          } else {
            return shaped(filter, input);
          }
        },
        work);
  }

  /// The output if `input` had always been there.
  Axes jump();

  /// `value` as shaped by this filter, or as it is if this filter takes time.
  [[nodiscard]] Axes without_delay(const Axes& value) const;
};

/// An `IrPointer` gives a stage that changes nothing: its four parts are handled before the stages.
FilterStage make_stage(const Filter& filter, const Signal& input);

}  // namespace retap
