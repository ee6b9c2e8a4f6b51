#pragma once

#include <string>
#include <string_view>

// Formats that retap does not read. Each is refused by its name, so that none is taken for a broken
// file of ours, or worse, for a sound one. All of these throw `Error`.
namespace retap::inline recorder {

/// Archives and emulators' movies, by their first bytes.
void refuse_foreign_binary(const std::string& path);

/// For a line of any file: the output of a tool that could pass for a format of ours.
void refuse_foreign_log(const std::string& path, std::string_view line);

/// For text that is no log: the input lists of tools for assisted play, which look like CSV.
void refuse_foreign_script(const std::string& path);

}  // namespace retap::inline recorder
