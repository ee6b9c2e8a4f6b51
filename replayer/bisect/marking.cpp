#include "bisect/marking.hpp"

#include <algorithm>

#include "bisect/tool.hpp"

namespace retap {
namespace {

/// An event that is forbidden may well be unknown to the commits from before it came.
Verdict verdict_at_commit(const ScriptTest& test, Trials& trials) {
  Verdict verdict = trials.run(test);
  if (verdict.status == TestStatus::invalid &&
      trials.run_edited(test).status == TestStatus::passed) {
    return {};
  }
  return verdict;
}

}  // namespace

std::string_view mark_name(Mark mark) {
  if (mark == Mark::skip) return "skip";
  return mark == Mark::good ? "good" : "bad";
}

std::optional<Marking> build_in(const std::string& folder, const std::string& command) {
  if (command.empty()) return std::nullopt;
  const ToolResult result = run_tool({"sh", "-c", command}, folder);
  if (result.end.is_clean()) return std::nullopt;
  return Marking{Mark::skip, "the build " + describe_end(result.end) + result.ending};
}

Marking mark_by_tests(const std::vector<ScriptTest>& tests, Trials& trials) {
  Marking marking;
  for (std::size_t index = 0; index < tests.size(); ++index) {
    const Verdict verdict = verdict_at_commit(tests[index], trials);
    if (verdict.status == TestStatus::passed) continue;
    const bool broke = verdict.status == TestStatus::broken;
    const bool fails = broke || verdict.status == TestStatus::failed;
    if (fails ? marking.mark != Mark::bad : marking.mark == Mark::good) {
      const auto unmet =
          std::ranges::find(verdict.findings, FindingKind::requirement, &Finding::kind);
      marking.mark = fails ? Mark::bad : Mark::skip;
      marking.why = verdict.status == TestStatus::inconclusive ? "inconclusive: " : "";
      marking.why += finding_words(
          !fails && unmet != verdict.findings.end() ? *unmet : verdict.findings.front());
    }
    if (fails) marking.failing.push_back(index);
    marking.broke |= broke;
  }
  return marking;
}

}  // namespace retap
