#pragma once

#include <SDL.h>

namespace retap::preload {

/// Of the one display that the game sees, whatever the machine has.
SDL_Point display_size();
SDL_DisplayMode display_mode(SDL_Point size);

}  // namespace retap::preload
