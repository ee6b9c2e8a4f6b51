#pragma once

#include <functional>
#include <optional>

#include "rig.hpp"
#include "support/numbers.hpp"

namespace retap::test {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : numbers_(seed) {}

  int below(int limit) { return static_cast<int>(numbers_.next() % limit); }
  bool one_in(int chances) { return below(chances) == 0; }
  std::string pick(std::initializer_list<const char*> words) {
    return words.begin()[below(static_cast<int>(words.size()))];
  }

 private:
  SplitMix64 numbers_;
};

/// A sample, or a command at the sample's time.
struct Step {
  Sample sample;
  std::optional<Command> command{};
};

/// Random bindings and input, on so few controls and such round times that rules often collide.
/// The context `pause` is opaque and binds nothing.
struct Scenario {
  std::string toml;
  Bindings bindings;
  std::vector<Step> steps;  ///< in order: at one instant, samples come before commands

  [[nodiscard]] Micros end() const { return steps.back().sample.time; }
};

/// Stops at the first failure. `--gtest_random_seed=N` gives other scenarios.
void for_scenarios(int count, const std::function<void(const Scenario&, Dice&)>& check);

/// Feeds the samples in batches that are as long as the commands and `frames` allow.
void play(std::span<const Step> steps, Input& input, EventSink& sink,
          std::span<const Micros> frames = {});

}  // namespace retap::test
