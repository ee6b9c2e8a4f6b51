#pragma once

#include <string>

namespace retap {

/// Throws `Error` if a report could not be written there, or would replace a script, so that nobody
/// waits for a suite to hear of it. An empty path asks for no report.
void check_report_path(const std::string& path);

}  // namespace retap
