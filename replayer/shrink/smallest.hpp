#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "shrink/shrink.hpp"
#include "trials/failure.hpp"

namespace retap {

/// The smallest test so far that shows a failure, and the judge of each edit to it.
class Smallest {
 public:
  /// `test` is as `Failure::isolate` gives it. Both references must outlive this. Throws `Error`
  /// if it does not fail again, or fails with the good build too.
  Smallest(ScriptTest test, Failure failure, Trials& trials, const ShrinkOptions& options);

  [[nodiscard]] const ScriptTest& test() const { return test_; }
  [[nodiscard]] const Failure& failure() const { return failure_; }
  [[nodiscard]] InputSize size() const { return trials_.measure(test_); }
  /// How many edits were kept.
  [[nodiscard]] int edits() const { return edits_; }

  /// Keeps the candidate if it shows the failure, and passes where the test did.
  bool offer(ScriptTest candidate);
  bool edit(const std::function<void(ScriptTest&)>& change);

  /// Edits are judged by one or two runs. This judges a test by all of them, with its names as they
  /// are, and gives the failure's finding.
  std::optional<Finding> confirm(const ScriptTest& test);
  [[nodiscard]] bool passes_with_good_build(const ScriptTest& test);

  /// Goes back to the latest test that all runs bear out, and from now on judges each edit by all
  /// runs. Returns whether there was one.
  bool turn_thorough();

 private:
  [[nodiscard]] ScriptTest with_good_build(ScriptTest test) const;
  bool recount(ScriptTest& candidate);
  bool holds_in_few_runs(const ScriptTest& candidate);
  bool holds_in_all_runs(ScriptTest candidate);

  ScriptTest test_;
  Failure failure_;
  Trials& trials_;
  const ShrinkOptions& options_;
  bool recounts_ = false;
  bool thorough_ = false;
  int edits_ = 0;
  std::vector<ScriptTest> earlier_;  ///< the first, and later ones that are small enough to keep
};

}  // namespace retap
