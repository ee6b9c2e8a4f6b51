#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "inputs/input_meter.hpp"
#include "suite/test_options.hpp"
#include "suite/verdict.hpp"

namespace retap {

/// Runs the many versions of a test that an analysis makes, where the game may crash, and counts
/// what they cost.
class Trials {
 public:
  explicit Trials(GameOptions game) : game_(std::move(game)) {}

  /// A test as its author wrote it. Throws `Error` for bad input.
  Verdict run_written(const ScriptTest& test, const RunChoice& only = {});
  /// An edited test, in which a name that no longer occurs is no mistake. Bad input is `invalid`.
  Verdict run_edited(ScriptTest test, const RunChoice& only = {});
  /// Whether each of several edited tests passes. It is cheaper than one at a time.
  std::vector<bool> pass(std::vector<ScriptTest> tests, const RunChoice& only);
  /// With the names as they are.
  Verdict run(const ScriptTest& test, const RunChoice& only = {});

  /// How often the claim's event comes in one run. Empty if the run breaks.
  std::optional<std::int64_t> count(const ScriptTest& test, const RunCase& run,
                                    const CountClaim& claim);

  /// When the game became ready after each load, in one run. Empty if the run breaks.
  std::vector<Micros> sync_times(const ScriptTest& test, const RunCase& run);

  /// The times of these events in one run. Empty if the run breaks.
  std::vector<Micros> times_of(const ScriptTest& test, const RunCase& run,
                               const EventPattern& event);

  /// The times of one run's frames, counted from `origin`. Empty if the run breaks.
  std::vector<Micros> frame_times(const ScriptTest& test, const RunCase& run, const Moment& origin);

  /// What a moment is in one run. Empty if it never comes.
  std::optional<Micros> time_of(const ScriptTest& test, const RunCase& run, const Moment& moment);

  /// A hash of the name of the last `state:` event before `time`, or 0.
  std::int64_t state_before(const ScriptTest& test, const RunCase& run, Micros time);

  InputSize measure(const ScriptTest& test) { return meter_.measure(test); }
  [[nodiscard]] std::int64_t runs() const { return runs_; }
  [[nodiscard]] std::int64_t samples_played() const { return samples_played_; }

 private:
  using Numbers = std::vector<std::int64_t>;
  using Gather = std::function<void(const TraceFrame&, const Waits&, Numbers&)>;

  /// Plays one run in another process, and gives what `gather` made of its frames.
  std::optional<Numbers> watch(const ScriptTest& test, const RunCase& run, const Gather& gather);
  void add_cost(const ScriptTest& test, std::size_t runs);

  GameOptions game_;
  InputMeter meter_;
  std::int64_t runs_ = 0;
  std::int64_t samples_played_ = 0;
};

RunChoice only_run(const RunCase& run);

}  // namespace retap
