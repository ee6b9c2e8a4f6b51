#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "suite/verdict.hpp"

namespace retap::inline analyses {

/// What `git bisect` is told of a commit. The numbers are the exit statuses of `git bisect run`.
enum class Mark : std::uint8_t { good = 0, bad = 1, skip = 125 };

std::string_view mark_name(Mark mark);

struct Marking {
  Mark mark = Mark::good;
  std::string why{};  ///< its first line is enough for a list
  /// Of a skip: what is followed fails, but at other rates, on the other side, or by another crash.
  bool fails_otherwise = false;
  std::vector<std::string> paces{};  ///< of a bad commit, as in `Verdict`
};

/// Runs a test with one commit's game.
using RunTest = std::function<Verdict(const ScriptTest&)>;

/// Tells the failures that the bad commit has from any others.
class Marker {
 public:
  explicit Marker(std::vector<ScriptTest> tests) : tests_(std::move(tests)) {}

  /// Bad if any test fails, `xfail` or not, and else a skip if any cannot tell. What fails here is
  /// followed from now on.
  Marking mark_and_follow(const RunTest& run);

  /// Bad if anything that is followed fails as it did, and good if all of it is seen to hold.
  [[nodiscard]] Marking mark(const RunTest& run) const;

 private:
  /// A line that fails at the bad commit, or the game's crash or hang there.
  struct Followed {
    Finding finding;
    std::string manner;
  };

  struct FollowedTest {
    ScriptTest test;
    std::vector<Followed> failures;
  };

  static Marking mark_by(const FollowedTest& followed, const RunTest& run);

  std::vector<ScriptTest> tests_;
  std::vector<FollowedTest> followed_;
};

}  // namespace retap::inline analyses
