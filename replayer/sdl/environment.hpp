#pragma once

#include <map>
#include <string>

#include "retap/game.hpp"

namespace retap {

/// The variables that load retap's library into a game, and make SDL the same on every machine.
/// Throws `Error` if the library is missing.
std::map<std::string, std::string> sdl_environment(const GameSetup& setup,
                                                   const std::string& picture_path);

/// Whether the user's environment names a display, or a video driver of SDL's.
bool has_display();

}  // namespace retap
