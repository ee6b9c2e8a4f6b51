#pragma once

#include <string_view>

namespace retap {

/// While it is set, `getpwuid` and its kin give its value as this user's home folder.
inline constexpr const char* kFreshHomeVariable = "RETAP_FRESH_HOME";

/// Does nothing. To call it makes the linker take those functions from a static library.
void link_user_database();

/// A shared library of those functions alone.
std::string_view home_library_bytes();

}  // namespace retap
