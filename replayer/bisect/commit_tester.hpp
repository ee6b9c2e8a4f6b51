#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bisect/bisect.hpp"
#include "bisect/relocation.hpp"
#include "bisect/work_tree.hpp"

namespace retap {

/// Checks commits out, builds them, and runs today's tests with their game and bindings.
class CommitTester {
 public:
  /// `options` and `tree` must outlive this.
  CommitTester(const std::vector<ScriptTest>& tests, const BisectOptions& options,
               const WorkTree& tree, const Relocation& relocation);

  Marking mark(const std::string& hash);

  /// From now on, only the tests that failed at the bad end count. Unless the game broke there, a
  /// commit where it does has another bug, and is skipped.
  void follow(const Marking& bad_end);

 private:
  void check_out(const std::string& hash) const;
  [[nodiscard]] Marking mark_in_own_program() const;

  const BisectOptions& options_;
  const WorkTree& tree_;
  std::vector<ScriptTest> tests_;
  /// The commit's build of this very program, whose games are C++ classes.
  std::optional<std::filesystem::path> program_;
  Trials trials_;
  bool breaking_is_bad_ = true;
};

}  // namespace retap
