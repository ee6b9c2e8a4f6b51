#include "filters/stage.hpp"

namespace retap {
namespace {

FilterClock frame_or_grid(bool per_frame) {
  return per_frame ? FilterClock::frame : FilterClock::grid;
}

struct StageMaker {
  Signal input;

  FilterStage operator()(Deadzone zone) const {
    const Fixed one = Fixed::from_int(1);
    if (!zone.outer && zone.rescale && !input.physical && zone.inner < one) zone.outer = one;
    return {zone};
  }
  FilterStage operator()(const Lowpass& lowpass) const {
    return {LowpassState(lowpass), frame_or_grid(lowpass.per_frame)};
  }
  FilterStage operator()(const Average& average) const {
    return {AverageState(average), frame_or_grid(average.frames.has_value())};
  }
  FilterStage operator()(const Settle& settle) const {
    return {SettleState(settle), FilterClock::grid};
  }
  FilterStage operator()(const Snapback& snapback) const {
    return {SnapbackState(snapback), FilterClock::grid};
  }
  FilterStage operator()(const Tilt& tilt) const { return {TiltState(tilt), FilterClock::grid}; }
  FilterStage operator()(const IrPointer& /*pointer*/) const { return {Scale{}}; }
  template <typename Shaping>
  FilterStage operator()(const Shaping& filter) const {
    return {filter};
  }
};

}  // namespace

Axes FilterStage::jump() {
  return std::visit(
      [&](auto& filter) {
        if constexpr (requires { filter.settled(); }) {
          const Axes output = filter.jump_to(input);
          awake = !filter.settled();
          return output;
        } else {
          return shaped(filter, input);
        }
      },
      work);
}

Axes FilterStage::without_delay(const Axes& value) const {
  return std::visit(
      [&](const auto& filter) {
        if constexpr (requires { filter.settled(); }) {
          return value;
        } else {
          return shaped(filter, value);
        }
      },
      work);
}

FilterStage make_stage(const Filter& filter, const Signal& input) {
  return std::visit(StageMaker{input}, filter);
}

}  // namespace retap
