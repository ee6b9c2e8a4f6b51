#pragma once

#include <SDL.h>

#include "retap/sample.hpp"

namespace retap::preload {

/// Movement gathers until `post_mouse_motion`, so that x and y make one event.
void apply_to_mouse(const Sample& sample);
void post_mouse_motion();
void release_mouse_buttons();

/// Where the pointer is when a window opens.
void centre_pointer();
bool mouse_is_relative();
SDL_Point within_window(SDL_Point point);

}  // namespace retap::preload
