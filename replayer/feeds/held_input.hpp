#pragma once

#include <vector>

#include "model/held_controls.hpp"

namespace retap {

/// The state that a stream of samples has left, for starting or stopping in the middle of it.
class HeldInput {
 public:
  /// False for a sample that means nothing, since its device is unplugged.
  bool note(const Sample& sample);

  /// Samples that lead from nothing to this state: first those for the devices and the focus, and
  /// then those for the controls, in the order of their presses and with those times.
  [[nodiscard]] std::vector<Sample> devices() const;
  [[nodiscard]] std::vector<Sample> controls() const;
  /// Samples that lead from this state to rest. Their times are not set.
  [[nodiscard]] std::vector<Sample> let_go() const;

 private:
  std::vector<DeviceId> devices_;  ///< in the order that they came, which gives players their slots
  std::vector<Sample> plugs_;      ///< all that made `devices_` what it is
  bool repeats_plugs_ = false;
  HeldControls controls_;
};

}  // namespace retap
