#pragma once

#include <SDL.h>

// While a person plays, the game's window has the real keyboard and mouse. What they do goes to
// retap, and reaches the game only when it comes back as samples.
namespace retap::preload {

/// Has SDL read the real devices, whose events come to `capture`.
void pump_real_events();
void capture(const SDL_Event& event);
void send_captured();

/// The game moved the pointer, so the real one's next movement counts from here.
void note_pointer_at(SDL_Point position);

}  // namespace retap::preload
