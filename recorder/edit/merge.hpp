#pragma once

#include <vector>

#include "import/open_input.hpp"

namespace retap::inline recorder {

/// Reads several takes or logs as one. Logs keep their distance in time, and time 0 is the first
/// event of them all. A device whose number is taken gets the lowest free one. Throws `Error`.
std::unique_ptr<RecordSource> open_merged(const std::vector<std::string>& paths,
                                          const OpenOptions& options);

}  // namespace retap::inline recorder
