#pragma once

#include <SDL.h>

namespace retap::preload {

/// `SDL_InitSubSystem`, as the game gets it.
int start_subsystems(Uint32 flags);

}  // namespace retap::preload
