#include <gtest/gtest.h>

#include <cstdlib>
#include <new>

#include "scenario.hpp"

namespace {
std::int64_t allocations = 0;
}

// If any of these is inlined, GCC takes `malloc` or `free` for a mismatch.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size);
}

[[gnu::noinline]] void* operator new(std::size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace retap::test {
namespace {

struct Deaf final : EventSink {
  void on_event(const InputEvent& /*event*/) override {}
};

template <typename Work>
std::int64_t allocations_in(Work work) {
  const std::int64_t before = allocations;
  work();
  return allocations - before;
}

TEST(Allocation, NoSampleOrFrameAllocatesEvenInACopy) {
  for_scenarios(500, [](const Scenario& scenario, Dice& dice) {
    std::optional<Input> input;
    ASSERT_GT(allocations_in([&] { input.emplace(Input(scenario.bindings)); }), 0);
    Deaf deaf;
    for (const Step& step : scenario.steps) {
      if (dice.one_in(100)) input = Input(*input);
      if (step.command) {
        input->command(step.sample.time, *step.command, deaf);
        continue;
      }
      ASSERT_EQ(allocations_in([&] {
                  input->feed({&step.sample, 1}, deaf);
                  if (dice.one_in(4)) input->advance(step.sample.time, deaf);
                }),
                0);
    }
  });
}

TEST(Allocation, RollingBackAllocatesNothing) {
  for_scenarios(50, [](const Scenario& scenario, Dice& /*dice*/) {
    Input input(scenario.bindings);
    const Input saved = input;
    Deaf deaf;
    for (const Step& step : scenario.steps) {
      if (!step.command) input.feed({&step.sample, 1}, deaf);
    }
    EXPECT_EQ(allocations_in([&] { input = saved; }), 0);
  });
}

}  // namespace
}  // namespace retap::test
