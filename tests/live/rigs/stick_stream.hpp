#pragma once

#include <fmt/core.h>

#include <thread>

#include "live/rigs/mock_input.hpp"
#include "live/rigs/transcript.hpp"
#include "support/numbers.hpp"

namespace retap::test {

/// Moves a mock pad's stick at random, at 1 kHz, and remembers what it sent and when.
class StickStream {
 public:
  explicit StickStream(MockNode& pad) : pad_(&pad) {}

  void play_for(Micros duration) {
    constexpr Micros kPeriod{1'000};
    const Micros start = monotonic_now();
    for (Micros time = start; time < start + duration; time += kPeriod) {
      std::this_thread::sleep_for(time - monotonic_now());
      const auto position = static_cast<std::int16_t>(random_.next());
      pad_->send({{EV_ABS, ABS_X, position}}, time);
      sent.push_back(fmt::format("pad ABS_X {}", position));
      times.push_back(time);
    }
  }

  [[nodiscard]] Lines first(std::size_t count) const {
    return {sent.begin(), sent.begin() + static_cast<std::ptrdiff_t>(std::min(count, sent.size()))};
  }

  Lines sent;
  std::vector<Micros> times;

 private:
  MockNode* pad_;
  SplitMix64 random_{7};
};

}  // namespace retap::test
