#pragma once

#include <SDL.h>

// Hands retap the picture that is about to be presented.
namespace retap::preload {

void send_surface_picture(SDL_Window* window);
void send_opengl_picture(SDL_Window* window);

}  // namespace retap::preload
