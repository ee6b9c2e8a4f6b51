// SDL's clocks, timers, waits and threads, on the runtime's clock.

#include "sdl2/sdl2.hpp"

namespace retap::preload::sdl2 {
namespace {

using runtime::as_game;
using runtime::TimerOwner;

SDL_TimerID add_game_timer(Uint32 interval, SDL_TimerCallback callback, void* data) {
  return runtime::add_timer(
      TimerOwner::game, runtime::now() + milliseconds{interval}, [=]() mutable {
        interval = callback(interval, data);
        return interval == 0 ? kNever : runtime::now() + milliseconds{interval};
      });
}

void replace_threads(Sdl& sdl) {
  sdl.CreateThread = as_game<real, &Sdl::CreateThread>;
  sdl.CreateThreadWithStackSize = as_game<real, &Sdl::CreateThreadWithStackSize>;
  sdl.LockMutex = as_game<real, &Sdl::LockMutex>;
  sdl.SemWait = as_game<real, &Sdl::SemWait>;
  sdl.SemWaitTimeout = as_game<real, &Sdl::SemWaitTimeout>;
  sdl.CondWait = as_game<real, &Sdl::CondWait>;
  sdl.CondWaitTimeout = as_game<real, &Sdl::CondWaitTimeout>;
}

}  // namespace

void replace_time(Sdl& sdl) {
  sdl.GetTicks = [] { return static_cast<Uint32>(ticks_at(runtime::read_run_clock())); };
  sdl.GetTicks64 = [] { return ticks_at(runtime::read_run_clock()); };
  sdl.GetPerformanceFrequency = []() -> Uint64 { return std::nano::den; };
  sdl.GetPerformanceCounter = []() -> Uint64 {
    return std::chrono::nanoseconds{runtime::read_monotonic_clock()}.count();
  };
  sdl.Delay = [](Uint32 span) { runtime::sleep_for(milliseconds{span}); };
  sdl.AddTimer = add_game_timer;
  sdl.RemoveTimer = [](SDL_TimerID id) {
    return sdl_bool(runtime::remove_timer(TimerOwner::game, id));
  };
  replace_threads(sdl);
}

}  // namespace retap::preload::sdl2
