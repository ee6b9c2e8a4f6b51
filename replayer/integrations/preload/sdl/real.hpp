#pragma once

#include <SDL.h>

// Declared here because SDL_syswm.h brings in the headers of X11.
extern "C" SDL_bool SDL_GetWindowWMInfo(SDL_Window* window, struct SDL_SysWMinfo* info);

namespace retap::preload {

/// The functions of SDL that this library calls or replaces, without their prefix.
struct Sdl {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define RETAP_SDL_FUNCTION(name) decltype(&SDL_##name) name = nullptr;
#include "sdl/functions.def"
#undef RETAP_SDL_FUNCTION
};

/// SDL's own.
inline constinit Sdl real;

// Each of these puts its replacements into the set that the game will call.
void replace_start(Sdl& sdl);
void replace_time(Sdl& sdl);
void replace_waits(Sdl& sdl);
void replace_desktop(Sdl& sdl);
void replace_events(Sdl& sdl);
void replace_keyboard(Sdl& sdl);
void replace_mouse(Sdl& sdl);
void replace_joysticks(Sdl& sdl);
void replace_sensors(Sdl& sdl);
void replace_outputs(Sdl& sdl);
void replace_displays(Sdl& sdl);
void replace_windows(Sdl& sdl);
void replace_presents(Sdl& sdl);
void replace_audio(Sdl& sdl);

constexpr SDL_bool sdl_bool(bool value) { return value ? SDL_TRUE : SDL_FALSE; }

/// For SDL's results by pointer, which the caller may leave null.
template <typename Value>
void give(Value* place, Value value) {
  if (place != nullptr) {
    *place = value;
  }
}

}  // namespace retap::preload
