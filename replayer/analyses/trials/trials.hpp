#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/json.hpp"
#include "script/script.hpp"
#include "suite/test_player.hpp"
#include "suite/verdict.hpp"

namespace retap::inline analyses {

/// How much input one run of a test plays.
struct InputSize {
  std::int64_t samples = 0;  ///< with commands, and with any that the run's end cuts off
  Micros end{};              ///< of the last; lines that hang on a `wait` or a frame count from 0
};

/// Measures tests, and reads each part of a take only once to do so.
class InputMeter {
 public:
  /// Throws `Error`.
  InputSize measure(const ScriptTest& test);

 private:
  InputSize measure(const PlayStep& take);

  std::map<std::tuple<std::string, Micros, Micros>, InputSize> takes_;
};

/// Delta debugging. Takes ever shorter stretches out of `items`, where `suffices` says that the
/// rest will do. Returns what is left, of which no single item can go.
template <typename Item, typename Suffices>
std::vector<Item> reduce(std::vector<Item> items, const Suffices& suffices) {
  const auto sweep = [&](std::size_t stretch) {
    const std::size_t before = items.size();
    // From the back, since nothing earlier can depend on what is taken out there.
    for (std::size_t end = before; end > 0; end -= std::min(end, stretch)) {
      std::vector<Item> rest(items.begin(), items.begin() + (end - std::min(end, stretch)));
      rest.insert(rest.end(), items.begin() + end, items.end());
      if (suffices(rest)) items = std::move(rest);
    }
    return items.size() < before;
  };
  for (std::size_t stretch = items.size(); stretch > 1;
       stretch = (std::min(stretch, items.size()) + 1) / 2) {
    sweep(stretch);
  }
  while (sweep(1)) {
  }
  return items;
}

/// The control that a line moved first in one run, with times from then.
struct PlayedControl {
  ControlRef control;
  Micros released = kNever;
  Micros next_press = kNever;  ///< of any control
};

/// Runs the many versions of a test that an analysis makes, where the game may crash, and counts
/// what they cost.
class Trials {
 public:
  /// Tests that name no picture are fast-forwarded, and restored ones share their trunk.
  explicit Trials(GameOptions game) : game_(std::move(game)) { game_.skips_drawing = true; }

  /// Before this process is copied, since a trunk has a thread.
  void end_trunks() { trunks_ = std::make_shared<Trunks>(); }

  /// A test as its author wrote it. Throws `Error` for bad input.
  Verdict run_written(const ScriptTest& test, const RunChoice& only = {});
  /// An edited test, in which a name that no longer occurs is no mistake. Bad input is `invalid`.
  Verdict run_edited(ScriptTest test, const RunChoice& only = {});
  /// Several edited tests, on up to `cores`. It is cheaper than one at a time.
  std::vector<Verdict> run_all(std::vector<ScriptTest> tests, const RunChoice& only, int cores);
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

  /// For each `PressStep` that presses something in this run, by its index into the lines.
  std::map<std::size_t, PlayedControl> played_controls(const ScriptTest& test, const RunCase& run);

  /// A hash of the name of the last `state:` event before `time`, or 0.
  std::int64_t state_before(const ScriptTest& test, const RunCase& run, Micros time);

  InputSize measure(const ScriptTest& test) { return meter_.measure(test); }
  [[nodiscard]] std::int64_t runs() const { return runs_; }
  [[nodiscard]] std::int64_t samples_played() const { return samples_played_; }

 private:
  using Numbers = std::vector<std::int64_t>;
  using Gather = std::function<void(const TraceFrame&, const Waits&, Numbers&)>;

  /// Plays one run in another process, and gives what `gather` made of its frames.
  std::optional<Numbers> watch(const ScriptTest& test, const RunCase& run, const Gather& gather,
                               const std::function<void(const Sample&)>& on_sample = {});
  void add_cost(const ScriptTest& test, std::size_t runs);

  GameOptions game_;
  std::shared_ptr<Trunks> trunks_ = std::make_shared<Trunks>();
  InputMeter meter_;
  std::int64_t runs_ = 0;
  std::int64_t samples_played_ = 0;
};

RunChoice only_run(const RunCase& run);

/// A passing test, made ready to have its inputs disturbed.
struct Baseline {
  std::optional<ScriptTest> test;  ///< empty if it cannot serve, and then the notes say why
  bool fails = false;              ///< as it stands
  std::vector<std::string> notes{};
  bool needs_its_take = false;  ///< it does not pass with lines in its place
};

/// Checks that the test passes, writes out its takes as lines, and makes each press and its release
/// one tap. Throws `Error`.
Baseline baseline_of(const ScriptTest& test, Trials& trials);

/// The keys that `margin` and `stress` give for each test.
Json test_json(const ScriptTest& test, bool fails, const std::vector<std::string>& notes);

/// Gives the test a `run` line if its input now ends too soon for its expectations.
void cover_watched_times(ScriptTest& test, Trials& trials);

}  // namespace retap::inline analyses
