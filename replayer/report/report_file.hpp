#pragma once

#include <string>

namespace retap {

/// Throws `Error` if a report could not be written there, or would replace a script, so that nobody
/// waits for a suite to hear of it. An empty path asks for no report.
void check_report_path(const std::string& path);

/// Also if it would replace a take, or the input of the command that makes it.
void refuse_report_over_input(const std::string& report, const std::string& input);

}  // namespace retap
