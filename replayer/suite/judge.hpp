#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "script/checks/check_router.hpp"
#include "script/checks/run_history.hpp"
#include "suite/verdict.hpp"

namespace retap::inline suite {

/// Holds a test's runs against its lines, and keeps the score.
class Judge {
 public:
  /// `test` must outlive this. Throws `Error`.
  Judge(const ScriptTest& test, SnapshotMode snapshots);

  void begin(const RunView& run);
  void add(const TraceFrame& frame);
  void end(const RunSummary& summary);

  /// After the last run: the status, the notes, and the findings in the file's order.
  /// `whole`: the game did not break.
  Verdict conclude(bool whole);

  /// After that: an expectation that passed and could not have failed, and why.
  [[nodiscard]] const std::optional<Error>& first_unchecked() const { return unchecked_; }

  /// Whether any run could be held against this expectation.
  [[nodiscard]] bool judged(std::size_t expectation) const;

 private:
  /// For a comparison of runs: how the later ones differed from the first.
  struct Paces {
    Pace first;
    bool asked_other_rate = false;
    bool had_other_rate = false;
    bool had_other_frames = false;
  };

  /// Small, since a test may have a hundred thousand.
  struct Entry {
    const Expectation* expectation;
    std::unique_ptr<Check> check;
    std::vector<std::size_t> passes{};
    std::unique_ptr<Finding> finding{};  ///< once it has failed
    std::unique_ptr<Paces> paces{};
    bool applies = false;  ///< to the current run

    void add_pace(const Pace& pace);
    [[nodiscard]] std::string why_unchecked() const;
  };

  struct Run {
    RunView view{};
    std::optional<Micros> first_frame{};
    std::int64_t first_index = 0;
    std::int64_t last_index = 0;
    std::optional<TraceEvent> gap{};
    Clue wait_clue{};
    const TimedLine* clue_for = nullptr;
  };

  void watch_wait(const TraceFrame& frame);
  [[nodiscard]] std::optional<Miss> outside_run(const Moment& moment,
                                                const RunSummary& summary) const;
  [[nodiscard]] std::optional<Miss> missing_frame(const Moment& moment) const;
  [[nodiscard]] std::optional<Miss> unplayed(const TimedLine& line,
                                             const RunSummary& summary) const;
  [[nodiscard]] Miss unmet_wait(const TimedLine& line, const RunSummary& summary) const;
  bool judge(Entry& entry, const RunSummary& summary);
  Finding& finding_of(Entry& entry);
  bool judge_gaps();
  void judge_timed_lines(const RunSummary& summary);
  void miss_line(const TimedLine& line, Miss miss);
  void compare_runs(Entry& entry, bool whole, Verdict& verdict);

  const ScriptTest& test_;
  std::vector<Entry> entries_;
  std::map<std::size_t, Finding> line_findings_;
  Finding gap_finding_;
  std::vector<std::size_t> ended_;
  bool all_judged_ = true;
  Run run_;
  std::optional<CheckRouter> router_;  ///< of that run
  std::optional<Error> unchecked_;
};

}  // namespace retap::inline suite
