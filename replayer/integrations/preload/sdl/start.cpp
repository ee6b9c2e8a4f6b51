#include "sdl/start.hpp"

#include <cstdlib>

#include "audio/audio.hpp"
#include "input/events.hpp"
#include "input/joysticks.hpp"
#include "libc/callers.hpp"
#include "sdl/real.hpp"
#include "sdl/timers.hpp"
#include "video/windows.hpp"

namespace retap::preload {
namespace {

void forget_what_stopped() {
  if (real.WasInit(SDL_INIT_AUDIO) == 0) {
    close_all_audio();
  }
  if (real.WasInit(SDL_INIT_JOYSTICK) == 0) {
    forget_attached_joysticks();
  }
  if (real.WasInit(SDL_INIT_VIDEO) == 0) {
    forget_windows();
  }
}

}  // namespace

int start_subsystems(Uint32 flags) {
  if ((flags & SDL_INIT_VIDEO) != 0) {
    claim_game_thread();
  }
  int result = as_platform(real.InitSubSystem, flags);
  if (result != 0 && (flags & SDL_INIT_AUDIO) != 0) {
    setenv("SDL_AUDIODRIVER", "dummy", 1);  // a replay has sound, so a recording must too
    result = as_platform(real.InitSubSystem, flags);
  }
  take_over_events();
  attach_joysticks();
  return result;
}

void replace_start(Sdl& sdl) {
  sdl.Init = start_subsystems;
  sdl.InitSubSystem = start_subsystems;
  sdl.VideoInit = [](const char* /*driver*/) { return start_subsystems(SDL_INIT_VIDEO); };
  sdl.AudioInit = [](const char* /*driver*/) { return start_subsystems(SDL_INIT_AUDIO); };
  sdl.QuitSubSystem = [](Uint32 flags) {
    as_platform(real.QuitSubSystem, flags);
    forget_what_stopped();
  };
  sdl.Quit = [] {
    remove_all_timers();
    as_platform(real.Quit);
    forget_what_stopped();
  };
}

}  // namespace retap::preload
