#include "draft/draft.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "draft/observations.hpp"
#include "draft/situation.hpp"
#include "suite/run_test.hpp"
#include "trace/event.hpp"

namespace retap {
namespace {

/// Takes out the expectations that fail, and says whether there were any.
bool prune(Draft& draft, const Verdict& verdict) {
  draft.paces = verdict.paces;
  for (const Finding& finding : std::views::reverse(verdict.findings)) {
    if (finding.kind != FindingKind::expectation) throw RunFailure(finding.miss.actual);
    const auto failed =
        draft.test.expectations.begin() + static_cast<std::ptrdiff_t>(finding.index);
    if (!finding.passes.empty()) {
      draft.unsettled.insert(draft.unsettled.begin(), {*failed, finding.fails});
    }
    // Some presses do nothing, and the others' latency is still worth holding.
    auto* latency = std::get_if<LatencyClaim>(&failed->claim);
    if (latency == nullptr || std::exchange(latency->if_answered, true)) {
      draft.test.expectations.erase(failed);
    }
  }
  return !verdict.findings.empty();
}

/// A draft has an axis's value only where there is no game.
bool is_about_game(const Expectation& expectation) {
  const Mentions mentions = mentions_of(expectation.claim);
  return !mentions.value.empty() || std::ranges::any_of(mentions.events, [](const auto& event) {
    return is_game_stage(event.type.stage);
  });
}

bool is_about_input_alone(const Expectation& expectation) {
  const Mentions mentions = mentions_of(expectation.claim);
  return mentions.value.empty() && std::ranges::all_of(mentions.events, [](const auto& event) {
           return is_device_stage(event.type.stage);
         });
}

/// What the take itself presses holds for any game.
void make_it_test_the_game(Draft& draft, const DraftRequest& request) {
  std::vector<Expectation>& held = draft.test.expectations;
  if (std::ranges::none_of(held, is_about_game) &&
      std::ranges::none_of(draft.unsettled, is_about_game, &Unsettled::expectation)) {
    throw Error({request.take.path},
                "the game reports nothing there that a test could expect. Have it print or report "
                "what happens, or test its pictures with `expect each input:… -> screen:change`");
  }
  if (!std::ranges::all_of(held, is_about_input_alone)) return;
  held.clear();
  for (const Unsettled& unsettled : std::exchange(draft.unsettled, {})) {
    held.push_back(unsettled.expectation);
  }
  draft.test.settings.xfail = "what the game does here depends on the rate";
}

}  // namespace

Draft draft_test(const DraftRequest& request, const ReportProgress& progress) {
  const std::int64_t runs = count_runs(request.settings.rates, request.settings.phases);
  Draft draft{recreate_situation(request, progress)};
  Observations observations(request.settings.game.exists());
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
    if (draft.test.expectations.empty()) break;
  } while (prune(draft, run_test(draft.test, options)));
  if (request.settings.game.exists()) make_it_test_the_game(draft, request);
  if (draft.test.expectations.empty()) {
    throw Error({request.take.path}, "nothing happens there that a test could expect");
  }
  return draft;
}

}  // namespace retap
