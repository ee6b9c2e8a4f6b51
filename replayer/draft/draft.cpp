#include "draft/draft.hpp"

#include <algorithm>
#include <ranges>

#include "draft/observations.hpp"
#include "draft/situation.hpp"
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
  const std::int64_t runs = count_runs(request.settings.rates, request.settings.phases);
  Draft draft{recreate_situation(request, progress)};
  Observations observations(request.settings.game.kind != GameKind::none);
  for (std::int64_t run = 0; run < runs; ++run) {
    progress("watching each rate", run, runs);
    observations.add(outcomes_of(draft.test, run, request.game));
  }
  draft.test.settings.allow_gaps = observations.saw_gap();
  for (Claim& claim : observations.claims()) draft.test.expectations.push_back({std::move(claim)});

  const TestOptions options{.game = request.game, .on_run = [&](std::size_t run) {
                              progress("checking the draft", static_cast<std::int64_t>(run), runs);
                            }};
  do {
    if (draft.test.expectations.empty()) {
      throw Error({request.take.path}, "nothing happens there that a test could expect");
    }
  } while (prune(draft, run_test(draft.test, options)));
  return draft;
}

}  // namespace retap
