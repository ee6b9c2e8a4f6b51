#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "retap/sample.hpp"

namespace retap {

/// The state that a stream of samples has left, for starting or stopping in the middle of it.
class HeldInput {
 public:
  void note(const Sample& sample);

  /// Samples that lead from nothing to this state, and from it to rest. Their times are not set.
  [[nodiscard]] std::vector<Sample> take_hold() const;
  [[nodiscard]] std::vector<Sample> let_go() const;

 private:
  std::vector<DeviceId> devices_;  ///< in the order that they came, which gives players their slots
  std::vector<Sample> plugs_;      ///< all that made `devices_` what it is
  bool repeats_plugs_ = false;
  std::map<std::pair<DeviceId, Control>, Sample> controls_;
  bool focused_ = true;
};

}  // namespace retap
