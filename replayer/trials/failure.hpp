#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trials/trials.hpp"

namespace retap {

/// One way in which a test fails, told from the others: an edited test shows it only if the same
/// line fails in the same run, on the same side of what it expects, or the game breaks alike.
class Failure {
 public:
  /// The failure in `verdict` that is best to follow. Empty unless the test failed or broke, and
  /// if only its snapshot differs.
  static std::optional<Failure> pick(const ScriptTest& test, const Verdict& verdict);

  /// The test with its `require` lines, and of its expectations only the one that fails, last.
  /// Tests given to the functions below are edits of this one.
  [[nodiscard]] ScriptTest isolate(ScriptTest test) const;

  /// The first call learns the side, and so must be with a test that is known to fail.
  bool shows_in(const ScriptTest& test, Trials& trials);
  /// In a verdict on all of the test's runs.
  [[nodiscard]] bool is_in(const ScriptTest& test, const Verdict& verdict) const;

  [[nodiscard]] FindingKind kind() const { return finding_.kind; }
  [[nodiscard]] const RunCase& failing_run() const { return failing_; }
  /// A run in which the line held, where there was one.
  [[nodiscard]] const std::optional<RunCase>& passing_run() const { return passing_; }
  /// Whether the mere lack of input could pass for it, since no run is known to do better.
  [[nodiscard]] bool is_vague() const { return sums_up_ && !passing_; }
  /// The failing run, and the one that a `same` compares it with.
  [[nodiscard]] const RunChoice& runs() const { return runs_; }

 private:
  Failure(const ScriptTest& test, const Finding& finding);
  [[nodiscard]] bool is_like(const ScriptTest& test, const Finding& finding) const;

  Finding finding_;
  RunCase failing_;
  std::optional<RunCase> passing_;
  RunChoice runs_;
  std::string wait_;  ///< the name of the wait that is not met, if that is the failure
  bool sums_up_ = false;
  std::optional<std::vector<std::size_t>> failing_probes_;
};

/// Whether the claim forbids something, so that it holds however little input there is.
bool holds_for_less_input(const Claim& claim);

/// Whether it is an exact count so large that it needs nearly every press of a take.
bool sums_up_input(const Claim& claim);

}  // namespace retap
