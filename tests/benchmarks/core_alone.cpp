// The core as a game's input layer: each frame it is fed, advanced and read.

#include <algorithm>

#include "bare_loop.hpp"
#include "retap/input.hpp"

namespace retap::test {
namespace {

struct StartCounter final : EventSink {
  void on_event(const InputEvent& event) override {
    starts += event.kind == EventKind::start ? 1 : 0;
  }

  std::int64_t starts = 0;
};

/// As a game gets them: each frame's samples in a batch.
std::vector<std::span<const Sample>> batches_at_60hz(std::span<const Sample> samples) {
  std::vector<std::span<const Sample>> batches;
  while (!samples.empty()) {
    const auto end =
        std::ranges::upper_bound(samples, time_at_60hz(std::ssize(batches)), {}, &Sample::time);
    batches.emplace_back(samples.begin(), end);
    samples = {end, samples.end()};
  }
  return batches;
}

void core_alone(benchmark::State& state) {
  std::vector<Sample> samples(workload().size());
  std::ranges::transform(workload(), samples.begin(), to_sample);
  const std::vector<std::span<const Sample>> batches = batches_at_60hz(samples);
  const Bindings bindings = workload_bindings();

  compare_with_bare_loop(state, [&] {
    Input input(bindings);
    const std::array sticks{input.find_action("move"), input.find_action("aim")};
    StartCounter counter;
    std::int64_t sum = 0;
    for (std::int64_t frame = 0; frame < std::ssize(batches); ++frame) {
      input.feed(batches[frame], counter);
      input.advance(time_at_60hz(frame), counter);
      for (const ActionId stick : sticks) {
        const Axes position = input.value(stick);
        sum += position[0].millionths + position[1].millionths;
      }
    }
    // Tuning must leave these as they are.
    state.SetLabel(std::to_string(counter.starts) + " starts, sticks sum to " +
                   std::to_string(sum));
  });
}

BENCHMARK(core_alone)->Iterations(30)->UseManualTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace retap::test
