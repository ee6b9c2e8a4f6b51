#pragma once

#include <string>
#include <vector>

#include "latency/latency_report.hpp"

namespace retap {

/// The page of `latency --html`. It plays the runs that it shows again, in other processes.
std::string format_latency_page(const Replay& replay, const std::vector<RateLatency>& rates,
                                const ReportProgress& progress);

}  // namespace retap
