#pragma once

#include <SDL.h>

namespace retap::preload {

/// Keeps the real world's events out of SDL's queue. Call it whenever SDL may have started anew.
void take_over_events();

/// Hands an event to the game, by way of its filter and its watches, unless it disabled the type.
void post(SDL_Event event);

/// Turns the input up to the game's clock into events and state.
void pump();

bool has_focus();

}  // namespace retap::preload
