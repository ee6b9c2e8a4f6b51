#pragma once

#include <span>
#include <string>

#include "base/progress.hpp"
#include "report/test_report.hpp"
#include "suite/test_options.hpp"

namespace retap {

/// The page of `test --html`. It plays the runs that it shows again, in other processes.
std::string format_test_page(std::span<const TestResult> results, const TestOptions& options,
                             const Rerun& rerun, const ReportProgress& progress);

}  // namespace retap
