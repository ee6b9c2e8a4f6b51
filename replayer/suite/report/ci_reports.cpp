#include <fmt/core.h>

#include <algorithm>

#include "base/json.hpp"
#include "suite/report/report.hpp"
#include "suite/report/sharing.hpp"
#include "trace/format.hpp"

namespace retap::inline suite {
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

/// XML 1.0 cannot hold control characters, U+FFFE, U+FFFF or bytes that are not UTF-8.
std::string xml_text(const std::string& text, std::string_view to_escape = "&<>\"\t\n") {
  const std::string valid = *Json::parse(Json(text).line()).text();
  std::string escaped;
  for (std::string_view rest = valid; !rest.empty(); rest.remove_prefix(1)) {
    const char next = rest.front();
    if (rest.starts_with("\uFFFE") || rest.starts_with("\uFFFF")) {
      rest.remove_prefix(2);
    } else if (const std::size_t special = to_escape.find(next);
               special != std::string_view::npos) {
      escaped += std::array{"&amp;", "&lt;", "&gt;", "&quot;", "&#9;", "&#10;"}.at(special);
    } else if (static_cast<unsigned char>(next) >= ' ' || next == '\n') {
      escaped += next;
    }
  }
  return escaped;
}

std::string junit_outcome(const TestResult& result, const Rerun& rerun) {
  const auto& [test, verdict] = result;
  if (verdict.status == TestStatus::passed) return {};
  if (verdict.status == TestStatus::known_bug) {
    return fmt::format("      <skipped message=\"xfail: {}\"/>\n", xml_text(*test->settings.xfail));
  }
  const Miss& miss = verdict.findings.front().miss;
  const std::string actual = first_line(miss.actual);
  const bool is_comparison = verdict.status < TestStatus::broken;
  return fmt::format(
      "      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n",
      verdict.status == TestStatus::invalid ? "error" : "failure", status_name(verdict.status),
      xml_text(is_comparison ? fmt::format("expected {}; actual: {}", miss.expected, actual)
                             : actual),
      xml_text(format_result(result, shareable_rerun(rerun)), "&<>"));
}

std::string junit_totals(std::span<const TestResult> results) {
  std::size_t failures = 0;
  std::size_t errors = 0;
  std::size_t skipped = 0;
  double seconds = 0;
  for (const auto& [test, verdict] : results) {
    seconds += verdict.seconds;
    if (verdict.status == TestStatus::known_bug) ++skipped;
    if (!is_fine(verdict.status)) ++(verdict.status == TestStatus::invalid ? errors : failures);
  }
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")",
                     results.size(), failures, errors, skipped, seconds);
}

std::string junit_suite(std::span<const TestResult> results, const Rerun& rerun) {
  const std::string file = xml_text(results.front().test->source.place.file);
  std::string xml = fmt::format("  <testsuite name=\"{}\" {}>\n", file, junit_totals(results));
  for (const TestResult& result : results) {
    const std::string outcome = junit_outcome(result, rerun);
    xml += fmt::format(
        R"(    <testcase name="{0}" classname="{1}" file="{1}" line="{2}" time="{3:.3f}")",
        xml_text(result.test->name), file, result.test->source.place.line, result.verdict.seconds);
    xml += outcome.empty() ? "/>\n" : ">\n" + outcome + "    </testcase>\n";
  }
  return xml + "  </testsuite>\n";
}

std::string percent_escaped(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    const bool is_special = special.find(letter) != std::string_view::npos;
    escaped +=
        is_special ? fmt::format("%{:02X}", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

std::string annotation_property(std::string_view text) {
  return percent_escaped(printable(text), "%:,");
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

std::string format_junit(std::span<const TestResult> results, const Rerun& rerun) {
  std::string xml =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"retap\" {}>\n",
                  junit_totals(results));
  for (auto first = results.begin(); first != results.end();) {
    const auto next = std::find_if(first, results.end(), [&](const TestResult& result) {
      return result.test->source.place.file != first->test->source.place.file;
    });
    xml += junit_suite({first, next}, rerun);
    first = next;
  }
  return xml + "</testsuites>\n";
}

std::string format_annotation(const Place& place, std::string_view title,
                              std::string_view message) {
  const std::string where = place.file.empty()
                                ? ""
                                : fmt::format("file={},line={},", annotation_property(place.file),
                                              place.line == 0 ? 1 : place.line);
  return fmt::format("::error {}title={}::{}\n", where, annotation_property(title),
                     printable(percent_escaped(message, "%\r\n")));
}

std::string format_annotations(const TestResult& result, const Rerun& rerun) {
  if (is_fine(result.verdict.status)) return {};
  std::string lines;
  for (const Finding& finding : result.verdict.findings) {
    lines += format_annotation(finding.source.place, result.test->name,
                               format_finding(*result.test, finding, rerun));
  }
  return lines;
}

}  // namespace retap::inline suite
