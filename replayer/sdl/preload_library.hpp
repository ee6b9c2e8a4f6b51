#pragma once

#include <filesystem>

namespace retap {

/// The absolute path of the library that is preloaded into a game. Throws `Error` if it is missing.
std::filesystem::path find_preload_library();

}  // namespace retap
