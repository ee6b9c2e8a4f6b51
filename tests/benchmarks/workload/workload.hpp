#pragma once

#include <chrono>
#include <vector>

#include "retap/bindings.hpp"
#include "retap/sample.hpp"

// Workload W, which is synthetic: one pad that reports at 1 kHz. Its sticks glide from place to
// place and never stop trembling, its triggers are squeezed now and then, and ten buttons share
// about 2.6 presses a second. It is made in integers, so it is the same everywhere.
namespace retap::test {

inline constexpr std::chrono::minutes kWorkloadLength{10};

/// One control's new value, in the pad's own units.
struct PadChange {
  static constexpr int kFirstTrigger = 4;  ///< after the sticks' x, y, x and y; 0 to 255
  static constexpr int kFirstButton = 6;
  static constexpr int kButtons = 10;

  Micros time;
  std::int32_t control;
  std::int32_t value;
};

std::vector<PadChange> make_workload(std::chrono::milliseconds length = kWorkloadLength);

Sample to_sample(const PadChange& change);

/// A round dead zone and a low-pass on both sticks (`move`, `aim`), ten buttons (`button0` to
/// `button9`), a `chord` and a `sequence`.
Bindings workload_bindings();

}  // namespace retap::test
