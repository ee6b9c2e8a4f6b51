#pragma once

#include <optional>

#include "retap/filters.hpp"
#include "retap/input.hpp"

// The filters that work out how a controller is held.
namespace retap {

/// Has the members that smoothing.hpp describes.
class TiltState {
 public:
  explicit TiltState(const Tilt& settings) : settings_(settings) {}

  Axes tick(const Axes& gravity, Micros length);
  [[nodiscard]] bool settled() const { return !calibrating_; }
  Axes jump_to(const Axes& gravity);

 private:
  void calibrate(const Axes& gravity, const Axes& angles, Micros length);

  Tilt settings_;
  Axes output_{};
  std::optional<Axes> neutral_;
  Axes still_at_{};
  Micros still_for_{};
  bool calibrating_ = false;
};

/// Empty if the camera does not see two separate dots. `dots` is x and y of one, then the other.
std::optional<Axes> locate_pointer(const IrPointer& settings, const std::array<Fixed, 4>& dots);

}  // namespace retap
