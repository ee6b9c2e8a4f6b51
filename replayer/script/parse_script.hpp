#pragma once

#include <string>
#include <string_view>

#include "script/script.hpp"

namespace retap::inline script {

/// Both throw `Error`, with the file and the line, for a line that is wrong in itself. What is
/// wrong with a test as a whole is for `validate_test`. A script may have no test.
Script load_script(const std::string& path);

/// Reads `text` as if it stood in the file `start.file` from line `start.line` on.
Script parse_script(std::string_view text, const Place& start);

}  // namespace retap::inline script
