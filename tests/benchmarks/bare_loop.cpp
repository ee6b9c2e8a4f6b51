// The baseline: the least input code that a game could have, in floats.

#include "bare_loop.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace retap::test {
namespace {

class BarePad {
 public:
  void take(const PadChange& change) {
    if (change.control >= PadChange::kFirstButton) {
      const unsigned flipped = (held_ ^ (change.value != 0 ? ~0U : 0U)) & (1U << change.control);
      held_ ^= flipped;
      edges_ |= flipped;
      return;
    }
    axes_[change.control] = static_cast<float>(change.value) / 32768;
    if (change.control < PadChange::kFirstTrigger) filter_stick(change.control & 2);
  }

  float read() {
    return smooth_[0] + smooth_[1] + smooth_[2] + smooth_[3] + axes_[4] + axes_[5] +
           static_cast<float>(std::popcount(std::exchange(edges_, 0)));
  }

 private:
  void filter_stick(int x) {
    constexpr float kInner = 0.15F;
    const float radius = std::sqrt(axes_[x] * axes_[x] + axes_[x + 1] * axes_[x + 1]);
    const float scale =
        radius <= kInner ? 0 : (std::min(radius, 1.0F) - kInner) / ((1 - kInner) * radius);
    for (const int axis : {x, x + 1}) {
      const float level = smooth_[axis] + (axes_[axis] * scale - smooth_[axis]) * 0.2F;
      // Denormal numbers would make the baseline slow, and so flatter the rest.
      smooth_[axis] = std::abs(level) < 1e-6F ? 0 : level;
    }
  }

  std::array<float, PadChange::kFirstButton> axes_{};
  std::array<float, PadChange::kFirstTrigger> smooth_{};
  unsigned held_ = 0;
  unsigned edges_ = 0;
};

void bare_loop() {
  const std::vector<PadChange>& changes = workload();
  BarePad pad;
  double sum = 0;
  auto next = changes.begin();
  for (std::int64_t frame = 0; next != changes.end(); ++frame) {
    for (; next != changes.end() && next->time <= time_at_60hz(frame); ++next) pad.take(*next);
    sum += pad.read();
  }
  benchmark::DoNotOptimize(sum);
}

std::chrono::duration<double> cpu_time() {
  Micros total{};
  for (const int whose : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(whose, &usage);
    for (const timeval& part : {usage.ru_utime, usage.ru_stime}) {
      total += std::chrono::seconds{part.tv_sec} + Micros{part.tv_usec};
    }
  }
  return total;
}

double cpu_seconds(const std::function<void()>& work) {
  const auto before = cpu_time();
  work();
  return (cpu_time() - before).count();
}

}  // namespace

const std::vector<PadChange>& workload() {
  static const std::vector<PadChange> changes = make_workload();
  return changes;
}

void compare_with_bare_loop(benchmark::State& state, const std::function<void()>& work) {
  double best_bare = HUGE_VAL;
  double best_work = HUGE_VAL;
  while (state.KeepRunning()) {
    best_bare = std::min(best_bare, cpu_seconds(bare_loop));
    const double seconds = cpu_seconds(work);
    best_work = std::min(best_work, seconds);
    state.SetIterationTime(seconds);
  }
  state.counters["samples"] = static_cast<double>(workload().size());
  state.counters["bare_ms"] = best_bare * 1000;
  state.counters["best_ms"] = best_work * 1000;
  state.counters["x_bare_loop"] = best_work / best_bare;
}

}  // namespace retap::test
