#pragma once

#include <SDL.h>

#include <memory>

#include "base/handle.hpp"
#include "live/live_source.hpp"
#include "live/sdl/subsystem.hpp"

namespace retap {

/// SDL's video, on a display that somebody can see. Null, once the user is told, if there is none.
std::unique_ptr<SdlSubsystem> open_display(const Tell& tell);

/// A blank window, since SDL2 gives keys and the mouse only to a window.
class RecorderWindow {
 public:
  /// Null, once the user is told, if there is no display.
  static std::unique_ptr<RecorderWindow> open(const SdlSourceOptions& options);

  void draw();

 private:
  std::unique_ptr<SdlSubsystem> display_;
  Handle<SDL_Window, SDL_DestroyWindow> window_;
};

}  // namespace retap
