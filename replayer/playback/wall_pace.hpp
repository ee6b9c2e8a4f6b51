#pragma once

#include <chrono>
#include <optional>
#include <thread>

#include "retap/time.hpp"

namespace retap {

/// Slows a replay to the wall clock, for someone to watch.
class WallPace {
 public:
  void wait_until(Micros time) {
    if (!origin_) origin_ = std::chrono::steady_clock::now() - time;
    std::this_thread::sleep_until(*origin_ + time);
  }

 private:
  std::optional<std::chrono::steady_clock::time_point> origin_;
};

}  // namespace retap
