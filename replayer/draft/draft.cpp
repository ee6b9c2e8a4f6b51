#include "draft/draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "draft/observations.hpp"
#include "draft/situation.hpp"
#include "report/runs_json.hpp"
#include "report/test_report.hpp"
#include "script/format_script.hpp"
#include "suite/run_test.hpp"

namespace retap {
namespace {

/// Takes out the expectations that fail, and says whether there were any.
bool prune(Draft& draft, const Verdict& verdict) {
  for (const Finding& finding : std::views::reverse(verdict.findings)) {
    if (finding.kind != FindingKind::expectation) throw RunFailure(finding.miss.actual);
    const auto failed =
        draft.test.expectations.begin() + static_cast<std::ptrdiff_t>(finding.index);
    if (!finding.passes.empty()) {
      draft.unsettled.insert(draft.unsettled.begin(), {*failed, finding.fails});
    }
    draft.test.expectations.erase(failed);
  }
  return !verdict.findings.empty();
}

}  // namespace

Draft draft_test(const DraftRequest& request, const ReportProgress& progress) {
  const std::size_t runs = cases_of(request.settings).size();
  if (runs > kMaxRunsInTest)
    throw Error("these rates and phases are past the limit of 100,000 runs");
  Draft draft{recreate_situation(request, progress)};
  Observations observations(request.settings.game.kind != GameKind::none);
  for (std::size_t run = 0; run < runs; ++run) {
    progress("watching each rate", static_cast<std::int64_t>(run), static_cast<std::int64_t>(runs));
    observations.add(outcomes_of(draft.test, run, request.game));
  }
  draft.test.settings.allow_gaps = observations.saw_gap();
  for (Claim& claim : observations.claims()) draft.test.expectations.push_back({std::move(claim)});

  const TestOptions options{.game = request.game, .on_run = [&](std::size_t run) {
                              progress("checking the draft", static_cast<std::int64_t>(run),
                                       static_cast<std::int64_t>(runs));
                            }};
  do {
    if (draft.test.expectations.empty()) {
      throw Error({request.take.path}, "nothing happens there that a test could expect");
    }
  } while (prune(draft, run_test(draft.test, options)));
  return draft;
}

std::string format_draft(const Draft& draft, const std::string& folder) {
  std::string script = format_script({&draft.test, 1}, folder);
  if (!draft.unsettled.empty()) {
    script += "\n  # These hold only in some runs. To test for such a bug, take out the #.\n";
  }
  for (const auto& [expectation, fails_at] : draft.unsettled) {
    script += fmt::format("  # {}  # fails at {}\n", format_expectation(expectation),
                          format_runs(draft.test, fails_at));
  }
  return script;
}

std::string format_draft_json(const Draft& draft, const std::string& folder) {
  Json report{{"script", format_draft(draft, folder)},
              {"holds", Json::array()},
              {"unsettled", Json::array()}};
  for (const Expectation& expectation : draft.test.expectations) {
    report["holds"].push_back(format_expectation(expectation));
  }
  for (const auto& [expectation, fails_at] : draft.unsettled) {
    report["unsettled"].push_back({{"expectation", format_expectation(expectation)},
                                   {"fails_at", runs_json(draft.test, fails_at)}});
  }
  return json_line(report);
}

}  // namespace retap
