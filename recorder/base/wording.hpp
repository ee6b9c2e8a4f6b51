#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "retap/error.hpp"

namespace retap::inline base {

// Pieces of messages and reports.

/// `1 run`, `3 runs`.
std::string counted(std::int64_t count, std::string_view noun);

/// Without its line end.
std::string first_line(std::string_view text);

/// `jump.retap:3`, or the file alone where there is no line.
std::string place_words(const Place& place);

using TableRow = std::vector<std::string>;

/// Lines of left-aligned columns, each after `indent`. Cells are safe for a terminal already.
std::string format_table(const std::vector<TableRow>& rows, const std::string& indent = "");

}  // namespace retap::inline base
