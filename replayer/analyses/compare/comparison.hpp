#pragma once

#include <string>
#include <vector>

#include "analyses/compare/run_pair.hpp"
#include "analyses/outcomes/outcomes.hpp"
#include "analyses/presses/press_judge.hpp"
#include "base/progress.hpp"
#include "feeds/take_feed.hpp"

namespace retap::inline analyses {

/// A build of the game, with its bindings, settings and sampler.
struct Side {
  std::string label;                 ///< what sets it apart from the other side, if there is one
  Replay replay;                     ///< its rate and phase are set for each run
  std::vector<std::string> flags{};  ///< that give this side on the command line
};

/// One side is compared with itself: each rate and phase with the fastest rate, press by press and
/// as whole runs. Two sides are compared with each other, at each rate and phase.
struct CompareRequest {
  std::vector<Side> sides;
  std::vector<Rate> rates;
  int phases = 1;
  std::set<std::string, std::less<>> ignored{};  ///< events, values, or stages as `print:`
  std::optional<double> tolerance{};             ///< as a share of a value's range
};

struct ComparedRun {
  std::size_t side = 0;
  Rate rate;
  Phase phase;
};

/// A difference, and all the phases of one rate that have it.
struct RateDifference {
  Difference difference;  ///< as in the first of `phases`
  std::vector<int> phases;
};

struct RateComparison {
  Rate rate;
  int phases = 0;  ///< that were compared
  int differing_phases = 0;
  int phases_at_one_rate = 0;  ///< in which the run had the rate of its reference, after all
  Pace pace{};                 ///< of the last
  /// Events and then values, by their times. With one side, only the first of each phase.
  std::vector<RateDifference> differences{};
  /// Where the runs part before that, if they do so as the timing of their input explains.
  std::optional<Difference> drift{};
};

/// The first event that differs, or else the first value, and how each run came to it.
struct FirstDifference {
  Difference difference;
  ComparedRun reference;
  ComparedRun run;
  Story in_reference{};
  Story in_run{};
  std::string remark{};
};

struct Comparison {
  std::optional<Rate> reference{};          ///< with one side
  std::optional<PressQuestion> question{};  ///< with one side
  PressReport presses{};
  std::vector<RateComparison> rates{};
  std::optional<FirstDifference> first{};  ///< empty if no whole run differs
  Pace reference_pace{};
  Coverage coverage{};
  std::string why_undecided{};  ///< if nothing differs, and yet that shows nothing

  [[nodiscard]] bool differs() const { return first || presses.has_fault(); }
  [[nodiscard]] bool is_same() const { return !differs() && why_undecided.empty(); }
};

/// Throws `Error`, also where there is nothing to compare, and `RunFailure` if a game never starts.
Comparison compare(const CompareRequest& request, const ReportProgress& progress);

/// The replay of one of the request's runs.
Replay replay_of(const CompareRequest& request, const ComparedRun& run);

/// `30hz, phase 3/8`, after the side's label if it has one.
std::string format_compared_run(const CompareRequest& request, const ComparedRun& run);

}  // namespace retap::inline analyses
