#pragma once

#include <string>
#include <vector>

namespace retap {

using TableRow = std::vector<std::string>;

/// Lines of left-aligned columns, each after `indent`. Cells are safe for a terminal already.
std::string format_table(const std::vector<TableRow>& rows, const std::string& indent = "");

}  // namespace retap
