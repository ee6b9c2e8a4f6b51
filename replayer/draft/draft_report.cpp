#include <fmt/core.h>

#include "base/json.hpp"
#include "draft/draft.hpp"
#include "report/runs_json.hpp"
#include "report/test_report.hpp"
#include "script/format_script.hpp"

namespace retap {

std::string format_draft(const Draft& draft, const std::string& folder) {
  std::string script;
  for (const std::string& pace : draft.paces) script += "# " + pace + '\n';
  script += format_script({&draft.test, 1}, folder);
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
  return report.line();
}

}  // namespace retap
