#include "analyses/bisect/marking.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analyses/trials/failure.hpp"
#include "analyses/trials/test_edits.hpp"

namespace retap::inline analyses {
namespace {

ScriptTest with_names_declared(ScriptTest test) {
  declare_names(test);
  return test;
}

/// The names of lines that are not followed may be newer than a commit.
ScriptTest with_other_names_declared(const ScriptTest& test, const std::vector<Finding>& findings) {
  ScriptTest strict = test;
  std::erase_if(strict.expectations, std::not_fn(&Expectation::required));
  for (const Finding& finding : findings) {
    if (finding.kind == FindingKind::expectation) {
      strict.expectations.push_back(test.expectations[finding.index]);
    }
  }
  declare_names(strict);
  ScriptTest lenient = with_names_declared(test);
  std::erase_if(lenient.settings.declared, [&](const std::string& name) {
    return std::ranges::count(strict.settings.declared, name) != 0 &&
           std::ranges::count(test.settings.declared, name) == 0;
  });
  return lenient;
}

/// Equal for two failures of one line that are on the same side of what it expects.
std::string manner_in(const ScriptTest& test, const Finding& finding, const RunTest& run) {
  if (finding.kind == FindingKind::breakage) return kind_of_breakage(finding);
  if (finding.kind != FindingKind::expectation) return {};
  const Expectation& expectation = test.expectations[finding.index];
  ScriptTest probed = test;
  for (Claim& probe : probes_of(expectation.claim)) {
    probed.expectations.push_back({std::move(probe), false, expectation.on});
  }
  if (probed.expectations.size() == test.expectations.size()) return {};
  std::string failing;
  for (const Finding& found : run(with_names_declared(probed)).findings) {
    if (found.kind == FindingKind::expectation && found.index >= test.expectations.size()) {
      failing += fmt::format("{} ", found.index);
    }
  }
  return failing;
}

/// Not by phase, which a harmless change of timing shifts. A crash ends the runs at the first.
bool share_a_rate(const ScriptTest& test, const Finding& one, const Finding& other) {
  const std::vector<RunCase> cases = cases_of(test.settings);
  return one.kind == FindingKind::breakage ||
         std::ranges::find_first_of(one.fails, other.fails,
                                    [&](std::size_t left, std::size_t right) {
                                      return cases[left].rate == cases[right].rate;
                                    }) != one.fails.end();
}

Marking cannot_tell(const Verdict& verdict) {
  const auto unmet = std::ranges::find(verdict.findings, FindingKind::requirement, &Finding::kind);
  if (verdict.status != TestStatus::inconclusive) {
    return {Mark::skip, finding_words(verdict.findings.front())};
  }
  return {Mark::skip,
          "inconclusive: " +
              finding_words(unmet != verdict.findings.end() ? *unmet : verdict.findings.front())};
}

/// Keeps the marking that says more against the commit, and of two alike the first.
void keep_worse(Marking& worst, Marking other) {
  const auto rank = [](const Marking& marking) {
    return std::tuple(marking.mark == Mark::bad, marking.fails_otherwise,
                      marking.mark == Mark::skip);
  };
  if (rank(other) > rank(worst)) worst = std::move(other);
}

}  // namespace

std::string_view mark_name(Mark mark) {
  if (mark == Mark::skip) return "skip";
  return mark == Mark::good ? "good" : "bad";
}

Marking Marker::mark_and_follow(const RunTest& run) {
  Marking marking;
  for (ScriptTest test : tests_) {
    test.settings.xfail.reset();
    Verdict verdict = run(test);
    // An event that is forbidden may well be unknown to the commits from before it came.
    if (verdict.status == TestStatus::passed ||
        (verdict.status == TestStatus::invalid &&
         run(with_names_declared(test)).status == TestStatus::passed)) {
      continue;
    }
    if (verdict.status != TestStatus::failed && verdict.status != TestStatus::broken) {
      keep_worse(marking, cannot_tell(verdict));
      continue;
    }
    keep_worse(marking, {Mark::bad, finding_words(verdict.findings.front()), false, verdict.paces});
    if (verdict.status == TestStatus::broken) verdict.findings.resize(1);
    FollowedTest followed{with_other_names_declared(test, verdict.findings), {}};
    for (const Finding& finding : verdict.findings) {
      followed.failures.push_back({finding, manner_in(test, finding, run)});
    }
    followed_.push_back(std::move(followed));
  }
  return marking;
}

Marking Marker::mark(const RunTest& run) const {
  Marking marking;
  for (const FollowedTest& followed : followed_) {
    if (marking.mark != Mark::bad) keep_worse(marking, mark_by(followed, run));
  }
  return marking;
}

Marking Marker::mark_by(const FollowedTest& followed, const RunTest& run) {
  const ScriptTest& test = followed.test;
  const Verdict strict = run(test);
  const bool has_unknown_name = strict.status == TestStatus::invalid;
  const Verdict verdict = has_unknown_name ? run(with_names_declared(test)) : strict;
  const bool follows_crash = followed.failures.front().finding.kind == FindingKind::breakage;
  if (verdict.status == TestStatus::invalid || verdict.status == TestStatus::inconclusive ||
      (verdict.status == TestStatus::broken && !follows_crash)) {
    return cannot_tell(verdict);
  }

  Marking marking;
  for (const auto& [wanted, manner] : followed.failures) {
    for (const Finding& found : verdict.findings) {
      const bool is_wanted = found.kind == wanted.kind && found.index == wanted.index;
      // Nothing below an unmet wait is judged.
      const bool hides_it = found.kind == FindingKind::timed_line &&
                            (wanted.kind != FindingKind::timed_line || found.index < wanted.index);
      if (is_wanted && has_unknown_name) {
        keep_worse(marking, cannot_tell(strict));
      } else if (is_wanted && share_a_rate(test, found, wanted) &&
                 manner_in(test, found, run) == manner) {
        return {Mark::bad, finding_words(found), false, verdict.paces};
      } else if (is_wanted || hides_it) {
        keep_worse(marking, {Mark::skip,
                             (is_wanted ? "it fails in another way: " : "") + finding_words(found),
                             is_wanted});
      }
    }
  }
  return marking;
}

}  // namespace retap::inline analyses
