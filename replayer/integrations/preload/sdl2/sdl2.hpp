// What the files of the back end for SDL2 share.

#pragma once

// SDL.h would bring in the compiler's vector intrinsics, which take long to compile.
#define SDL_DISABLE_IMMINTRIN_H
#include <SDL.h>

#include <algorithm>
#include <cmath>

#include "runtime/input.hpp"
#include "runtime/jump_table.hpp"

// Declared here because SDL_syswm.h brings in the headers of X11.
extern "C" SDL_bool SDL_GetWindowWMInfo(SDL_Window* window, struct SDL_SysWMinfo* info);

namespace retap::preload::sdl2 {

using runtime::as_platform;
using runtime::Backend;
using runtime::PlatformCall;
using runtime::Point;
using runtime::set_result;
using runtime::singleton;
using std::chrono::milliseconds;

/// The functions of SDL that this back end calls or replaces, without their prefix.
struct Sdl {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define RETAP_SDL_FUNCTION(name) decltype(&SDL_##name) name;
#include "sdl2/functions.def"
#undef RETAP_SDL_FUNCTION
};

/// SDL's own.
inline constinit Sdl real{};

// Each of these puts its replacements into the set that the game will call, and its hooks into the
// set that the runtime will.
void replace_time(Sdl& sdl);
void replace_desktop(Sdl& sdl);
void replace_presents(Sdl& sdl);
void replace_drawing(Sdl& sdl);
void replace_audio(Sdl& sdl);
void replace_windows(Sdl& sdl, Backend& backend);
void replace_events(Sdl& sdl, Backend& backend);
void replace_keyboard_and_mouse(Sdl& sdl, Backend& backend);
void replace_touch(Sdl& sdl, Backend& backend);
void replace_joysticks(Sdl& sdl, Backend& backend);
void replace_joystick_identities(Sdl& sdl, Backend& backend);

/// `SDL_InitSubSystem`, as the game gets it.
int start_subsystems(Uint32 flags);
inline bool has_started(Uint32 subsystem) { return real.WasInit(subsystem) != 0; }
/// SDL's audio has stopped, and has closed the real devices itself.
void close_all_audio();

/// Keeps the real world's events out of SDL's queue. Call it whenever SDL may have started anew.
void take_over_events();
/// Has SDL read the real devices and windows.
void pump_real_events();
/// Hands an event to the game, by way of its filter and its watches, unless it disabled the type.
void post(SDL_Event event);

// Each is null for one that is not the run's.
inline runtime::Joystick* joystick_of(SDL_Joystick* opened) {
  return runtime::find_joystick(real.JoystickInstanceID(opened));
}
inline runtime::Joystick* joystick_of(SDL_GameController* pad) {
  return joystick_of(real.GameControllerGetJoystick(pad));
}
inline runtime::Joystick* joystick_of(int index) {
  return runtime::find_joystick(real.JoystickGetDeviceInstanceID(index));
}
/// Posts the guide button's event if it has changed. SDL's own would wait for the wall clock.
void follow_guide_button(SDL_JoystickID instance);

/// `SDL_CreateWindow`, as the game gets it.
SDL_Window* create_window(const char* title, int x, int y, int width, int height, Uint32 flags);
/// Null for 0.
inline SDL_Window* window_with(runtime::WindowId id) {
  return id != 0 ? real.GetWindowFromID(id) : nullptr;
}
Point size_of(SDL_Window* window);
/// Whether the real window manager changed a window's size against the game's wish. That cannot
/// be hidden, since the window's surface changes with it.
bool is_forced_resize(const SDL_Event& event);
void forget_windows();

/// Call it before SDL may load OpenGL.
void prepare_opengl();
/// Call it when a window's size has changed.
void follow_current_context();

inline SDL_DisplayMode display_mode(Point size) {
  const int hertz = std::max(static_cast<int>(std::lround(runtime::refresh_rate())), 1);
  return {SDL_PIXELFORMAT_RGB888, size.x, size.y, hertz, nullptr};
}

/// What `SDL_GetTicks64` gives at this time of the run.
inline Uint64 ticks_at(Micros time) { return std::chrono::floor<milliseconds>(time).count(); }

constexpr SDL_bool sdl_bool(bool value) { return value ? SDL_TRUE : SDL_FALSE; }

/// Sets SDL's error, and returns -1.
inline int unsupported() { return real.Error(SDL_UNSUPPORTED); }

}  // namespace retap::preload::sdl2
