#pragma once

#include <memory>

#include "run/game_spec.hpp"

namespace retap::inline games {

/// Starts an unchanged SDL program with retap's library preloaded. Throws `Error` for a program
/// that cannot be run this way, and `RunFailure` if it breaks.
std::unique_ptr<Game> start_sdl_game(const GameSpec& spec, const GameSetup& setup,
                                     const GameOptions& options);

}  // namespace retap::inline games
