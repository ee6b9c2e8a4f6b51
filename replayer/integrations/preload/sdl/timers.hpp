#pragma once

#include <SDL.h>

#include "retap/time.hpp"

namespace retap::preload {

/// What `SDL_GetTicks` gives at this time of the run.
Uint32 ticks_at(Micros time);

void remove_all_timers();

}  // namespace retap::preload
