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

}  // namespace retap
