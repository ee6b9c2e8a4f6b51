#pragma once

#include <string>

#include "report/test_report.hpp"

namespace retap {

/// Leaves a failed test's report in its folder under `folder`, and names that in the verdict. Does
/// nothing for a test that is fine, or if `folder` is empty. Throws `Error`.
void save_failure_report(TestResult& result, const std::string& folder, const Rerun& rerun);

}  // namespace retap
