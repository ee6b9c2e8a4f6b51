#include "report/report_file.hpp"

#include <filesystem>

#include "files/output_file.hpp"
#include "retap/error.hpp"
#include "support/names.hpp"

namespace retap {

void check_report_path(const std::string& path) {
  if (lower_case(path).ends_with(".retap")) {
    throw Error({path}, "this is a script's name; give the report a file of its own");
  }
  // A pipe's reader would take a trial for the whole report.
  std::error_code missing;
  if (!path.empty() && !std::filesystem::is_fifo(path, missing)) {
    const OutputFile never_committed(path, true);
  }
}

void refuse_report_over_input(const std::string& report, const std::string& input) {
  if (holds_input(report, input)) {
    throw Error({report}, "the report would replace this recording; name another file");
  }
  check_report_path(report);
}

}  // namespace retap
