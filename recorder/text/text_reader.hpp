#pragma once

#include <memory>

#include "model/record.hpp"

namespace retap::inline take {

/// Whether the first line that is no comment is one of ours. Throws `Error`.
bool starts_as_text(const std::string& path);

/// Checks every line first. Throws `Error`.
std::unique_ptr<RecordSource> open_text(const std::string& path, const Warn& warn);

}  // namespace retap::inline take
