#pragma once

#include <string>
#include <string_view>

namespace retap::inline base {

// What a file is, told by its first bytes.

inline constexpr std::string_view kTakeMagic = "\x89RETAP\r\n";

/// Whether a file starts as a take does, even if it is cut or damaged there.
bool starts_as_take(std::string_view start);
/// The same of a file, which need not exist.
bool is_take(const std::string& path);

/// Whether a file is named as a take and is empty or binary, as one is whose start was wiped.
/// Throws `Error`.
bool has_lost_its_magic(const std::string& path);

/// A script may have any name, as do the settings that it includes and the lines that it plays.
bool starts_as_script(std::string_view text);
/// With a line that only a take in text has, as `export` writes it.
bool starts_as_text_take(std::string_view text);

}  // namespace retap::inline base
