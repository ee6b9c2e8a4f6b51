#pragma once

#include <string>
#include <vector>

namespace retap {

/// A command to paste into a shell, on one line.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace retap
