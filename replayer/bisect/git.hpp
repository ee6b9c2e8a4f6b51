#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// Running git. All of it throws `Error` where git is missing, and on Ctrl-C.
#include "base/process/process.hpp"

namespace retap {

using Words = std::vector<std::string>;

/// The lines that git prints. Throws `Error` if it fails.
Words git(const std::filesystem::path& folder, const Words& arguments);
/// Empty if it succeeded, else how it ended and what it said.
std::string try_git(const std::filesystem::path& folder, const Words& arguments);
/// The lines that git prints, or none if it fails. It fetches nothing, not even in a partial
/// clone, so this is the way to read the user's repository.
Words ask_git(const std::filesystem::path& folder, const Words& arguments);

/// The top folder of the checkout that holds this path, which need not exist.
std::optional<std::filesystem::path> checkout_of(std::filesystem::path path);

/// The full hash.
std::optional<std::string> find_commit(const std::filesystem::path& checkout,
                                       const std::string& revision);

/// Runs a program in `folder`, without the variables that would lead git to the user's repository.
ToolResult run_tool(const Words& words, const std::string& folder,
                    const std::function<void(std::string_view)>& on_line = {});

}  // namespace retap
