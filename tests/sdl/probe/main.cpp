#include "probe.hpp"

void probe::present(Uint32 colour) {
  const SDL_Rect left{0, 0, kWidth / 2, kHeight};
  SDL_FillRect(SDL_GetWindowSurface(window), &left, colour);
  SDL_UpdateWindowSurface(window);
}

int main(int count, char** arguments) {
  probe::Modes modes = probe::input_modes();
  modes.merge(probe::time_modes());
  modes.merge(probe::picture_modes());
  if (count != 2 || !modes.contains(arguments[1])) return 2;

  SDL_Init(SDL_INIT_EVERYTHING);
  const Uint32 flags = std::string(arguments[1]) == "opengl" ? SDL_WINDOW_OPENGL : 0;
  probe::window = SDL_CreateWindow("probe", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                   probe::kWidth, probe::kHeight, flags);
  modes[arguments[1]]();
  SDL_Quit();
}
