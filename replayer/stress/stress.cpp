#include "stress/stress.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "inputs/timeline.hpp"
#include "stress/shrink_faults.hpp"
#include "trials/baseline.hpp"
#include "trials/written_test.hpp"

namespace retap {
namespace {

/// Makes sure that the failure's test fails as it will be written, and notes how.
bool confirm_failure(StressFailure& found, const Failure& failure, const std::string& output,
                     Trials& trials) {
  for (const bool declares : {false, true}) {
    if (declares) declare_names(found.test);
    const Verdict verdict = trials.run(read_back(found.test, output));
    if (!failure.is_in(found.test, verdict)) continue;
    found.finding = *std::ranges::find(verdict.findings, failure.kind(), &Finding::kind);
    return true;
  }
  return false;
}

class Stresser {
 public:
  explicit Stresser(const StressOptions& options) : options_(options), trials_(options.game) {}

  StressedTest stress(const ScriptTest& written) {
    const std::string task = "stressing " + quote(written.name);
    options_.progress(task, 0, 0);
    Baseline baseline = baseline_of(written, trials_);
    StressedTest stressed{
        &written, baseline.fails, {}, std::move(baseline.notes), baseline.needs_its_take};
    if (!baseline.test) return stressed;

    const std::int64_t kinds = std::ssize(options_.kinds);
    for (const FaultKind kind : options_.kinds) {
      StressResult& result = stressed.results.emplace_back(StressResult{kind});
      for (int tried = 0; tried < options_.seeds && !result.failure; ++tried) {
        options_.progress(task, (std::ssize(stressed.results) - 1) * options_.seeds + tried,
                          kinds * options_.seeds);
        try_seed(written, *baseline.test, options_.first_seed + tried, result);
      }
    }
    return stressed;
  }

 private:
  void try_seed(const ScriptTest& written, const ScriptTest& test, int seed, StressResult& result) {
    const std::vector<Fault> faults =
        draw_faults(test, result.kind, seed, [&](const Moment& moment) {
          return trials_.time_of(test, cases_of(test.settings).front(), moment)
              .value_or(moment.offset);
        });
    if (faults.empty()) return;
    ScriptTest faulty = with_faults(test, all_lines(test), faults);
    cover_watched_times(faulty, trials_);
    const Verdict verdict = trials_.run_edited(faulty);
    const std::optional<Failure> failure = Failure::pick(faulty, verdict);
    if (!failure) {
      ++(verdict.status == TestStatus::passed ? result.passed : result.inconclusive);
      return;
    }
    const bool was_take = std::ranges::any_of(written.lines, is_play);
    StressFailure found = shrink_faults(test, faults, *failure, was_take, trials_);
    if (!confirm_failure(found, *failure, options_.output, trials_)) {
      // The few runs that judged each step were not enough, so give it all.
      found = {.test = faulty, .finding = verdict.findings.front()};
      declare_names(found.test);
      for (const Fault& fault : faults) found.faults.push_back(fault.words);
    }
    found.seed = seed;
    found.test.name += fmt::format(", under {} with seed {}", fault_name(result.kind), seed);
    result.failure = std::move(found);
  }

  const StressOptions& options_;
  Trials trials_;
};

bool was_judged(const StressedTest& test) {
  return test.fails || std::ranges::any_of(test.results, [](const StressResult& result) {
           return result.passed > 0 || result.failure;
         });
}

}  // namespace

std::vector<StressedTest> stress(std::span<const ScriptTest> tests, const StressOptions& options) {
  StressOptions complete = options;
  for (std::size_t kind = 0; options.kinds.empty() && kind < kFaultNames.size(); ++kind) {
    complete.kinds.push_back(static_cast<FaultKind>(kind));
  }
  Stresser stresser(complete);
  std::vector<StressedTest> stressed;
  for (const ScriptTest& test : tests) stressed.push_back(stresser.stress(test));
  if (std::ranges::none_of(stressed, was_judged)) {
    const StressedTest& first = stressed.front();
    throw Error(first.test->source.place,
                "nothing to stress: " +
                    (first.results.empty() ? first.notes.back()
                                           : "no fault applies, or each left a \"require\" unmet"));
  }
  return stressed;
}

bool withstood(const StressedTest& test) {
  return !test.fails && !test.needs_its_take &&
         std::ranges::none_of(test.results, [](const StressResult& result) {
           return result.failure || (result.passed == 0 && result.inconclusive > 0);
         });
}

}  // namespace retap
