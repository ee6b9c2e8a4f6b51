#include "suite/verdict.hpp"

#include <fmt/core.h>

#include "trace/format.hpp"

namespace retap::inline suite {

std::string_view status_name(TestStatus status) {
  constexpr std::array<std::string_view, 6> kNames{"passed",       "xfail",  "failed",
                                                   "inconclusive", "broken", "invalid"};
  return kNames.at(static_cast<std::size_t>(status));
}

void apply_xfail(const ScriptTest& test, Verdict& verdict) {
  const TestSettings& settings = test.settings;
  if (!settings.xfail) return;
  if (verdict.status == TestStatus::failed) {
    verdict.status = TestStatus::known_bug;
  } else if (verdict.status == TestStatus::passed && verdict.runs == cases_of(settings).size()) {
    verdict.status = TestStatus::failed;
    verdict.findings.push_back(
        {.kind = FindingKind::xfail,
         .source = settings.sources.xfail,
         .miss = {"a failure, for the known bug " + quote(*settings.xfail),
                  "the test passed, in " + counted(static_cast<std::int64_t>(verdict.runs), "run")},
         .hints = {"if the bug is fixed, remove this line"}});
  }
}

std::string finding_words(const Finding& finding) {
  const Miss& miss = finding.miss;
  std::string actual = first_line(miss.actual);
  if (finding.kind == FindingKind::breakage) return actual;
  if (miss.expected.empty()) return Error(finding.source.place, actual).what();
  return Error(finding.source.place, fmt::format("expected {}; got {}", miss.expected, actual))
      .what();
}

}  // namespace retap::inline suite
