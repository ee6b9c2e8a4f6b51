#include "shrink/subject.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "inputs/timeline.hpp"

namespace retap {
namespace {

constexpr int kFewPhases = 16;

/// A long take is costly to run at every phase, so this stops at the first that tells enough.
Verdict first_failing_runs(const ScriptTest& test, Trials& trials) {
  const int phases = test.settings.phases;
  // With one rate, only its other phases can show a run that passes.
  if (phases == 1 || (test.settings.rates.size() == 1 && phases <= kFewPhases)) {
    return trials.run_written(test);
  }
  bool all_pass = std::ranges::none_of(test.expectations, compares_runs);
  for (int phase = 0; phase < phases; ++phase) {
    RunChoice runs{.phases = {{phase, phases}}};
    if (phase == 0) runs.phases.emplace_back();  // that of `recorded`
    Verdict verdict = trials.run(test, runs);
    const std::optional<Failure> failure = Failure::pick(test, verdict);
    if (failure && !failure->is_vague()) return verdict;
    if (verdict.status == TestStatus::passed) continue;
    all_pass = false;
    break;
  }
  return all_pass ? Verdict{} : trials.run_written(test);
}

/// At other frames than its own a play may take another course, and rightly fail somewhere.
bool fails_alike(const Failure& one, const Failure& other, const Claim& claim) {
  return one.kind() == FindingKind::breakage ||
         (abs(one.first_miss().focus.time - other.first_miss().focus.time) <= kSameMoment &&
          (question_of(claim) || forbids(claim) ||
           reading_in(one.first_miss()) == reading_in(other.first_miss())));
}

/// Only a take has the frames of `recorded`, so look for a steady rate that fails as well.
Subject at_steady_rate(Subject subject, bool has_good_build, Trials& trials) {
  if (subject.failure.failing_run().rate.kind != RateKind::recorded) return subject;
  for (const char* rate : {"60hz", "30hz"}) {
    ScriptTest steady = subject.failure.isolate(subject.test);
    steady.settings.rates = {parse_rate(rate)};
    steady.settings.rates[0].sampler = subject.failure.failing_run().rate.sampler;
    const Verdict verdict = trials.run_edited(steady);
    if (!subject.failure.is_in(steady, verdict)) continue;
    Failure failure = *Failure::pick(steady, verdict);
    if (has_good_build || fails_alike(subject.failure, failure, steady.expectations.back().claim)) {
      return {steady, std::move(failure), verdict.paces};
    }
  }
  return subject;
}

}  // namespace

Subject find_subject(std::span<const ScriptTest> tests, Trials& trials,
                     const ShrinkOptions& options) {
  std::vector<const ScriptTest*> order;
  for (const ScriptTest& test : tests) order.push_back(&test);
  std::ranges::stable_partition(order,
                                [](const ScriptTest* test) { return !test->settings.xfail; });

  std::optional<Error> obstacle;
  for (const ScriptTest* test : order) {
    options.progress("running " + quote(test->name), 0, 0);
    const Verdict verdict = first_failing_runs(*test, trials);
    if (std::optional<Failure> failure = Failure::pick(*test, verdict)) {
      return at_steady_rate({*test, std::move(*failure), verdict.paces}, options.good.has_value(),
                            trials);
    }
    if (obstacle || verdict.status == TestStatus::passed) continue;
    obstacle = Error(fmt::format("nothing to shrink: {} {}\n{}", quote(test->name),
                                 verdict.status == TestStatus::inconclusive
                                     ? "is inconclusive"
                                     : "fails only in a way that any other input would too",
                                 finding_words(verdict.findings.front())));
  }
  throw obstacle.value_or(
      Error({tests.front().source.place.file},
            fmt::format("nothing to shrink: {}",
                        tests.size() == 1 ? "the test passes" : "all tests pass")));
}

}  // namespace retap
