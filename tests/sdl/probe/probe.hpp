#pragma once

#include <SDL.h>

#include <map>
#include <string>

namespace probe {

inline constexpr int kWidth = 64;
inline constexpr int kHeight = 48;

inline SDL_Window* window = nullptr;

/// Shows this colour in the left half of the window, and black in the right.
void present(Uint32 colour = 0);

/// Each is a whole game, chosen by the program's argument. One that returns exits with status 0.
using Modes = std::map<std::string, void (*)()>;
Modes input_modes();
Modes time_modes();
Modes picture_modes();

}  // namespace probe
