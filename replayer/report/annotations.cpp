#include <fmt/core.h>

#include "report/test_report.hpp"

namespace retap {
namespace {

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

}  // namespace retap
