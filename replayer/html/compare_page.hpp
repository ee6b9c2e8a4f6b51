#pragma once

#include <string>

#include "compare/comparison.hpp"

namespace retap {

/// The page of `compare --html`. It plays the runs that it shows again, in other processes.
std::string format_compare_page(CompareRequest request, const Comparison& comparison,
                                const std::string& program, const ReportProgress& progress);

}  // namespace retap
