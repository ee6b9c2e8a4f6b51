#pragma once

#include "open/open_input.hpp"

namespace retap {

/// Opens an evemu, evtest, libinput or getevent log, or a CSV file, told by content. Null if the
/// file is none of them. Throws `Error`.
std::unique_ptr<RecordSource> open_log(const std::string& path, const OpenOptions& options);

}  // namespace retap
