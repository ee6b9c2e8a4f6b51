#pragma once

#include "import/open_input.hpp"

namespace retap::inline recorder {

/// Reads a CSV file as a take, by `options.map`. Null if the file is no table. Throws `Error`, also
/// for a table that has no map or does not fit it.
std::unique_ptr<RecordSource> open_csv(const std::string& path, const OpenOptions& options);

}  // namespace retap::inline recorder
