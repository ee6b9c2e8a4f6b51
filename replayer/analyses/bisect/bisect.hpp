#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analyses/bisect/marking.hpp"
#include "base/progress.hpp"
#include "script/script.hpp"

namespace retap::inline analyses {

struct Commit {
  std::string hash;
  std::string subject;
};

struct TestedCommit {
  Commit commit;
  Marking marking;
};

struct BisectOptions {
  GameOptions game{};
  std::string good;
  std::string bad;
  std::string build{};  ///< a line of the shell, run at the top of each commit's tree
  ReportProgress progress = ignore_progress;
  std::function<void(const TestedCommit&)> on_commit{};  ///< may be empty
};

struct Bisection {
  std::vector<TestedCommit> tested;
  /// The first bad commit. Where skipped commits hide it, all that it could be, the newest first.
  std::vector<Commit> suspects;
};

/// Searches the repository that holds the tests' game, for the commit that brought the failures
/// of the bad end. Throws `Error` unless the ends are good and bad, and on Ctrl-C.
Bisection bisect(const std::vector<ScriptTest>& tests, const BisectOptions& options);

/// Builds what is checked out, in place, and then loads the tests. Any failure is bad. Throws
/// `Error`.
Marking mark_this_checkout(const std::function<std::vector<ScriptTest>()>& load_tests,
                           const BisectOptions& options);

std::string format_tested(const TestedCommit& tested);
/// It ends with the first bad commit's hash, on a line of its own.
std::string format_bisection(const Bisection& bisection);
std::string format_bisection_json(const Bisection& bisection);
std::string format_marking(const Marking& marking, bool json);

}  // namespace retap::inline analyses
