#pragma once

#include <SDL.h>

namespace retap::preload {

/// `SDL_CreateWindow`, as the game gets it.
SDL_Window* create_window(const char* title, int x, int y, int width, int height, Uint32 flags);

/// The newest window that is shown, which has the input; null if there is none.
SDL_Window* main_window();
Uint32 main_window_id();
SDL_Point main_window_size();

void post_window_event(SDL_Window* window, SDL_WindowEventID what, SDL_Point data = {});

/// Whether the real window manager changed a window's size against the game's wish. That cannot
/// be hidden, since the window's surface changes with it.
bool is_forced_resize(const SDL_Event& event);

void forget_windows();

}  // namespace retap::preload
