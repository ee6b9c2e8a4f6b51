#pragma once

#include <chrono>

#include "retap/time.hpp"

namespace retap {

/// The clock that the kernel stamps input with, too.
inline Micros monotonic_now() {
  return std::chrono::floor<Micros>(std::chrono::steady_clock::now().time_since_epoch());
}

}  // namespace retap
