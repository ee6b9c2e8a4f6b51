#pragma once

#include "logs/log_parser.hpp"
#include "model/record.hpp"

namespace retap {

/// Reads a log of kernel events as a take. Throws `Error`, also for a log with no event.
std::unique_ptr<RecordSource> open_event_log(const LogFormat& format, const std::string& path,
                                             const Warn& warn);

}  // namespace retap
