#pragma once

#include "games/kinds.hpp"

namespace retap {

/// The file that the game's command starts. Empty if there is no such program.
std::string find_program(const GameSpec& spec);

/// Throws `Error` if the game's file shows that retap's library cannot be loaded into it. Returns
/// whether the file mentions SDL2; a launcher or an interpreter may still load it without.
bool check_program(const GameSpec& spec);

}  // namespace retap
