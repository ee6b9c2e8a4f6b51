#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>

namespace retap::loader {

/// Both throw `Error`. Of a file over the limit, enough is read for `parse_toml` to refuse it.
std::string read_toml_text(const std::string& path);
toml::table parse_toml(std::string_view text, const std::string& file);

}  // namespace retap::loader
