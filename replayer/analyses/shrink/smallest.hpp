#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analyses/shrink/shrink.hpp"
#include "analyses/trials/failure.hpp"

// A smaller test must fail for the bug, and not for what was taken out of it. Only a run that
// passes can tell the two apart. The closer that run is to the failing one, the more may be edited:
//
//   what passes                       what may be edited
//   nothing                           only what follows the failure
//   another rate or phase             inputs are dropped, and the rest keep their place in a frame
//   the same run, without the lead-up the same, before the lead-up
//   the same run, with longer taps    numbers are rounded too
//   the same run, with a good build   anything; so too for a crash, which is never right
//
// A press that gets no answer must also stay eaten: answered if the failing run has the fastest
// rate from just before it, and so too if it comes a slow frame sooner or later.
namespace retap::inline analyses {

/// Each allows those before it too.
enum class Edits : std::uint8_t { cut_end, drop_inputs, round_numbers, all };

/// Changes a test's input so that it passes in spite of the bug. Empty where it cannot.
using Workaround = std::function<std::optional<ScriptTest>(ScriptTest)>;

/// The smallest test so far that shows a failure, and the judge of each edit to it.
class Smallest {
 public:
  /// `test` is as `Failure::isolate` gives it. Both references must outlive this. Throws `Error`
  /// if it does not fail again, or fails with the good build too.
  Smallest(ScriptTest test, Failure failure, Trials& trials, const ShrinkOptions& options);

  [[nodiscard]] const ScriptTest& test() const { return test_; }
  [[nodiscard]] const Claim& claim() const { return test_.expectations.back().claim; }
  [[nodiscard]] const Failure& failure() const { return failure_; }
  /// In the failing run of `test`.
  [[nodiscard]] const Miss& miss() const { return miss_; }
  [[nodiscard]] InputSize size() const { return trials_.measure(test_); }
  /// How many edits were kept.
  [[nodiscard]] int edits() const { return edits_; }

  [[nodiscard]] Edits allowed() const { return allowed_; }
  /// Whether nothing passes, and the expectation is taken to hold for any input.
  [[nodiscard]] bool assumes_invariant() const { return state_.has_value(); }
  void assume_invariant();

  /// If not, the input is what keeps a game from this failure, and less of it proves nothing.
  bool passes_without_input();
  /// Keeps the candidate if it shows the failure, and the workaround makes it pass in all runs.
  /// Later edits must then pass with the workaround too.
  bool adopt(ScriptTest candidate, Workaround workaround, Edits allowed);

  /// Whether the line passes at another rate, and yet the press is not answered there from the
  /// state that the failing run has. The runs have then drifted apart, and the game may be right.
  [[nodiscard]] bool may_be_drift() const { return may_be_drift_; }

  /// Keeps the candidate if it shows the failure, and passes where the test did.
  bool offer(ScriptTest candidate);
  bool edit(const std::function<void(ScriptTest&)>& change);

  /// Edits are judged by one or two runs. This judges a test by all of them, with its names as they
  /// are, and gives the failure's finding.
  std::optional<Finding> confirm(const ScriptTest& test);
  /// For the version of `test()` that is written, whose lines a workaround does not know.
  [[nodiscard]] bool workaround_passes() { return passes_with(workaround_, test_, {}); }

  /// Goes back to the latest test that all runs bear out, and from now on judges each edit by all
  /// runs. Returns whether there was one.
  bool turn_thorough();

 private:
  [[nodiscard]] ScriptTest with_good_build(ScriptTest test) const;
  bool passes(ScriptTest test, const RunChoice& runs);
  bool passes_with(const Workaround& workaround, const ScriptTest& test, const RunChoice& runs);
  bool recount(ScriptTest& candidate);
  bool is_same_miss(const ScriptTest& candidate, const Miss& miss);
  bool passes_where_it_should(const ScriptTest& candidate);
  bool holds_in_all_runs(ScriptTest candidate);
  bool is_eaten(const ScriptTest& test, Micros press);

  ScriptTest test_;
  Failure failure_;
  Trials& trials_;
  const ShrinkOptions& options_;
  Miss miss_;
  Edits allowed_ = Edits::cut_end;
  Workaround workaround_;
  std::optional<std::int64_t> state_;  ///< the game's, when it broke the invariant
  bool stays_eaten_ = false;           ///< the first test's press is, so that of every edit must be
  bool is_one_press_ = false;
  bool may_be_drift_ = false;
  bool recounts_ = false;
  bool thorough_ = false;
  int edits_ = 0;
  std::vector<ScriptTest> earlier_;  ///< the first, and later ones that are small enough to keep
};

}  // namespace retap::inline analyses
