#pragma once

#include "games/game_spec.hpp"

namespace retap {

/// Throws `Error` if the game's file shows that retap's library cannot be loaded into it. Returns
/// whether the file mentions SDL2; a launcher or an interpreter may still load it without.
bool check_program(const GameSpec& spec);

}  // namespace retap
