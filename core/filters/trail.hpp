#pragma once

#include <span>

#include "layout/control_sets.hpp"
#include "retap/fixed.hpp"
#include "retap/time.hpp"

namespace retap {

/// Where a device's axes went, over several reports. Each filter chain can then follow them in one
/// tight loop.
struct Trail {
  static constexpr std::size_t kMostReports = 32;

  /// In millionths, by slot. Left uninitialised, as only the slots that changed are ever read.
  struct Report {
    Micros time;
    AxisSet changed;
    std::array<std::int64_t, kAxisSlots> values;
  };

  std::array<Fixed, kAxisSlots> start;  ///< before the first report
  std::span<const Report> reports{};
  AxisSet changed = 0;  ///< in any of them
};

}  // namespace retap
