#include "trials/baseline.hpp"

#include <algorithm>

#include "inputs/timeline.hpp"
#include "inputs/unroll.hpp"

namespace retap {

Baseline baseline_of(const ScriptTest& test, Trials& trials) {
  if (test.settings.xfail) return {.notes = {"left out: it is a known bug"}};
  const Verdict verdict = trials.run_written(test);
  if (verdict.status != TestStatus::passed) {
    return {.fails = true,
            .notes = {"it does not pass as it stands: " + finding_words(verdict.findings.front())}};
  }
  if (test.settings.restore && test.lines.empty()) {
    return {.notes = {"left out: all of its input is the restored take's; play that with \"at T "
                      "play TAKE from T\""},
            .needs_its_take = true};
  }
  ScriptTest plain = test;
  Baseline baseline{.notes = verdict.paces};
  if (std::erase_if(plain.expectations, is_snapshot) != 0) {
    baseline.notes.emplace_back("its snapshot is left out, since any other input changes it");
  }
  if (std::ranges::all_of(plain.expectations, &Expectation::required)) return baseline;

  const auto adopt = [&](ScriptTest version) {
    fold_taps(version.lines);
    if (trials.run_edited(version).status != TestStatus::passed) return false;
    baseline.test = std::move(version);
    return true;
  };
  if (std::ranges::none_of(plain.lines, is_play)) {
    if (!adopt(plain)) baseline.test = plain;
  } else if (!unroll(plain, adopt, {.keeps_axes = true})) {
    baseline.needs_its_take = true;
    baseline.notes.emplace_back(
        "left out: it needs more of its take than lines can hold, such as the rate \"recorded\"");
  } else if (baseline.test->settings.rates != plain.settings.rates) {
    baseline.notes.emplace_back("the rate \"recorded\" is left out");
  }
  return baseline;
}

void cover_watched_times(ScriptTest& test, Trials& trials) {
  const std::vector<Micros> times = watched_times(test);
  if (test.settings.length || times.empty() || std::ranges::any_of(test.lines, is_wait)) return;
  if (times.back() > trials.measure(test).end + kRunTail) test.settings.length = times.back();
}

}  // namespace retap
