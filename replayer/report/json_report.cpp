#include <algorithm>

#include "base/json.hpp"
#include "report/runs_json.hpp"
#include "report/test_report.hpp"

namespace retap {
namespace {

Json rows_json(const std::vector<TraceRow>& rows) {
  Json list = Json::array();
  for (const TraceRow& row : rows) {
    list.push_back({{"frame", row.frame},
                    {"t_us", row.time.count()},
                    {"text", row.what},
                    {"marked", row.marked}});
  }
  return list;
}

Json finding_json(const ScriptTest& test, const Finding& finding, const Rerun& rerun) {
  return {{"file", finding.source.place.file},
          {"line", finding.source.place.line},
          {"source", finding.source.text},
          {"expected", finding.miss.expected},
          {"actual", finding.miss.actual},
          {"fails_at", runs_json(test, finding.fails)},
          {"passes_at", runs_json(test, finding.passes)},
          {"notes", finding.hints},
          {"frames", rows_json(finding.frames)},
          {"causes", rows_json(finding.causes)},
          {"rerun", rerun_command(test, finding, rerun)}};
}

Json result_json(const TestResult& result, const Rerun& rerun) {
  const auto& [test, verdict] = result;
  Json failures = Json::array();
  for (const Finding& finding : verdict.findings)
    failures.push_back(finding_json(*test, finding, rerun));
  Json json{{"name", test->name},
            {"file", test->source.place.file},
            {"line", test->source.place.line},
            {"status", status_name(verdict.status)},
            {"runs", verdict.runs},
            {"notes", verdict.notes},
            {"failures", std::move(failures)}};
  if (!is_fine(verdict.status) && !verdict.output.empty())
    json["output"] = verdict.output.substr(1);
  if (!verdict.artifacts.empty()) json["artifacts"] = verdict.artifacts;
  return json;
}

}  // namespace

Json runs_json(const ScriptTest& test, const std::vector<std::size_t>& runs) {
  const std::vector<RunCase> cases = cases_of(test.settings);
  Json list = Json::array();
  for (const std::size_t run : runs) {
    list.push_back(
        {{"rate", format_rate(cases[run].rate)}, {"phase", format_phase(cases[run].phase)}});
  }
  return list;
}

std::string format_results_json(std::span<const TestResult> results, const Rerun& rerun) {
  Json tests = Json::array();
  for (const TestResult& result : results) tests.push_back(result_json(result, rerun));
  const auto count = [&](const auto& is_counted) {
    return std::ranges::count_if(results, is_counted,
                                 [](const TestResult& result) { return result.verdict.status; });
  };
  return Json{{"passed", count([](TestStatus status) { return status == TestStatus::passed; })},
              {"xfail", count([](TestStatus status) { return status == TestStatus::known_bug; })},
              {"failed", count([](TestStatus status) { return !is_fine(status); })},
              {"tests", std::move(tests)}}
      .line();
}

}  // namespace retap
