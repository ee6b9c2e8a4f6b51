#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace retap::inline games {

/// The absolute path of the library that is preloaded into a game. Throws `Error` if it is missing.
std::filesystem::path find_preload_library();
/// A small one for any other process, which only leads `getpwuid` to the fresh home. It is built
/// in, and the path lasts as long as this process. Throws `Error`.
std::filesystem::path home_library();

/// The variables that make a process load `library` first.
std::map<std::string, std::string> preloading(const std::filesystem::path& library);

}  // namespace retap::inline games
