#include <fmt/core.h>

#include <algorithm>

#include "expect/wording.hpp"
#include "report/sharing.hpp"
#include "report/test_report.hpp"
#include "trace/json.hpp"

namespace retap {
namespace {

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

}  // namespace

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

}  // namespace retap
