#pragma once

#include <string>
#include <string_view>

#include "retap/bindings.hpp"

// Link `retap::bindings_file` for these.
namespace retap {

/// Both throw `Error`, with the file and the line. `file` is only for messages.
Bindings parse_bindings(std::string_view toml, const std::string& file);
Bindings load_bindings(const std::string& path);

/// TOML that `parse_bindings` reads back to the same bindings.
std::string format_bindings(const Bindings& bindings);

}  // namespace retap
