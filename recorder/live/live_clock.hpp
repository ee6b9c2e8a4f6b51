#pragma once

#include <chrono>

#include "retap/time.hpp"

namespace retap {

/// The monotonic clock, which the kernel stamps input with too, counted from a take's time 0.
class LiveClock {
 public:
  [[nodiscard]] Micros now() const { return since_start(monotonic()); }
  [[nodiscard]] Micros since_start(Micros monotonic_time) const { return monotonic_time - start_; }

 private:
  static Micros monotonic() {
    return std::chrono::floor<Micros>(std::chrono::steady_clock::now().time_since_epoch());
  }

  Micros start_ = monotonic();
};

}  // namespace retap
