#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "script/checks/check.hpp"

namespace retap::inline suite {

enum class TestStatus : std::uint8_t {
  passed,
  known_bug,  ///< it failed, as its `xfail` says; only from `apply_xfail`
  failed,
  inconclusive,  ///< a `require` was not met, or the take has a gap
  broken,        ///< the game crashed, hung or gave up
  invalid,       ///< bad input; only from a worker, where `run_test` would throw
};

std::string_view status_name(TestStatus status);
inline bool is_fine(TestStatus status) { return status <= TestStatus::known_bug; }

enum class FindingKind : std::uint8_t {
  expectation,
  requirement,
  timed_line,  ///< a `wait` was not met, or the run ended before the line's time
  gap,
  breakage,
  xfail,      ///< the known bug is gone
  bad_input,  ///< `miss.actual` is the cause, at `source.place`
};

/// A line of a trace, as a report shows it.
struct TraceRow {
  std::int64_t frame = 0;
  Micros time{};
  std::string what;
  bool marked = false;

  friend bool operator==(const TraceRow&, const TraceRow&) = default;
};

/// A line of a test that did not hold. Runs are indices into the test's cases.
struct Finding {
  FindingKind kind = FindingKind::expectation;
  std::size_t index = 0;  ///< into the test's `expectations` or `lines`, as `kind` says
  SourceLine source{};
  Miss miss{};  ///< in the first of `fails`
  std::vector<std::size_t> fails{};
  std::vector<std::size_t> passes{};
  std::optional<std::size_t> reference{};  ///< the run that `same` compared it with
  std::vector<std::string> hints{};
  std::vector<TraceRow> frames{};  ///< those around the miss
  std::vector<TraceRow> causes{};  ///< what led to the marked event, and what it led to
};

struct Verdict {
  TestStatus status = TestStatus::passed;
  std::size_t runs = 0;
  std::vector<Finding> findings{};
  std::vector<std::string> notes{};
  std::vector<std::string> paces{};  ///< those of `notes` that give a game's own frame rate
  std::string output{};              ///< the last lines that a game in this process printed
  std::string artifacts{};           ///< the folder that holds them, if the test left any
  double seconds = 0;                ///< of the wall clock
};

/// Turns the failure of a known bug into `known_bug`, and its pass into a failure. A pass in only
/// some of the test's runs proves nothing, and stays a pass.
void apply_xfail(const ScriptTest& test, Verdict& verdict);

/// On one line: `FILE:LINE: expected …; got …`.
std::string finding_words(const Finding& finding);

}  // namespace retap::inline suite
