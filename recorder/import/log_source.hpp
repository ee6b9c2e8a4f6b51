#pragma once

#include "import/log_parser.hpp"
#include "model/record.hpp"

namespace retap::inline recorder {

/// By the first line that a format recognises, which may come after any amount of other text. Null
/// if there is none. Throws `Error`.
const LogFormat* find_log_format(const std::string& path);

/// Reads a log of kernel events as a take. Throws `Error`, also for a log with no event.
std::unique_ptr<RecordSource> open_event_log(const LogFormat& format, const std::string& path,
                                             const Warn& warn);

}  // namespace retap::inline recorder
