#include "live/sdl/game_window.hpp"

#include <SDL.h>

namespace retap {

void GameWindow::handle(const SDL_Event& event, Micros time, std::vector<Record>& records) {
  if (event.type == SDL_QUIT) closed_ = true;
  const int change = focused_ ? SDL_WINDOWEVENT_FOCUS_LOST : SDL_WINDOWEVENT_FOCUS_GAINED;
  if (event.type != SDL_WINDOWEVENT || event.window.event != change) return;
  focused_ = !focused_;
  records.push_back({.time = time, .kind = focused_ ? RecordKind::focus : RecordKind::blur});
}

void GameWindow::pump(Micros time, std::vector<Record>& records) {
  if (SDL_WasInit(SDL_INIT_VIDEO) == 0) return;
  SDL_Event event;
  while (SDL_PollEvent(&event) == 1) handle(event, time, records);
}

}  // namespace retap
