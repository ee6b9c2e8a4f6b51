// SDL's clocks, timers, waits and threads, on the runtime's clock.

#include "sdl2/sdl2.hpp"

namespace retap::preload::sdl2 {
namespace {

using runtime::TimerOwner;
using runtime::WaitResult;

static_assert(static_cast<int>(WaitResult::timed_out) == SDL_MUTEX_TIMEDOUT);

SDL_TimerID add_game_timer(Uint32 interval, SDL_TimerCallback callback, void* data) {
  return runtime::add_timer(
      TimerOwner::game, runtime::now() + milliseconds{interval}, [=]() mutable {
        interval = callback(interval, data);
        return interval == 0 ? kNever : runtime::now() + milliseconds{interval};
      });
}

Uint32 to_sdl_timeout(Micros timeout) {
  return timeout == kNever ? SDL_MUTEX_MAXWAIT : static_cast<Uint32>(ticks_at(timeout));
}

int run_wait(const runtime::Wait& wait, Uint32 timeout_ms) {
  const Micros timeout = timeout_ms == SDL_MUTEX_MAXWAIT ? kNever : milliseconds{timeout_ms};
  return static_cast<int>(runtime::wait_in_game_time(wait, timeout));
}

int wait_for_semaphore(SDL_sem* semaphore, Uint32 timeout_ms) {
  const auto attempt = [=](Micros timeout) {
    return static_cast<WaitResult>(real.SemWaitTimeout(semaphore, to_sdl_timeout(timeout)));
  };
  return run_wait({attempt}, timeout_ms);
}

int wait_for_condition(SDL_cond* condition, SDL_mutex* mutex, Uint32 timeout_ms) {
  const auto attempt = [=](Micros timeout) {
    return static_cast<WaitResult>(real.CondWaitTimeout(condition, mutex, to_sdl_timeout(timeout)));
  };
  const auto set_locked = [=](bool locked) { (locked ? real.LockMutex : real.UnlockMutex)(mutex); };
  return run_wait({attempt, condition, set_locked}, timeout_ms);
}

void replace_threads(Sdl& sdl) {
  sdl.SemWaitTimeout = wait_for_semaphore;
  sdl.SemWait = [](SDL_sem* semaphore) { return wait_for_semaphore(semaphore, SDL_MUTEX_MAXWAIT); };
  sdl.CondWaitTimeout = wait_for_condition;
  sdl.CondWait = [](SDL_cond* condition, SDL_mutex* mutex) {
    return wait_for_condition(condition, mutex, SDL_MUTEX_MAXWAIT);
  };
  sdl.CondSignal = [](SDL_cond* condition) {
    runtime::note_signal(condition);
    return real.CondSignal(condition);
  };
  sdl.CondBroadcast = [](SDL_cond* condition) {
    runtime::note_signal(condition);
    return real.CondBroadcast(condition);
  };
  sdl.CreateThread = [](SDL_ThreadFunction function, const char* name, void* data) {
    const runtime::GameThreadStart starting;
    return real.CreateThread(function, name, data);
  };
  sdl.CreateThreadWithStackSize = [](SDL_ThreadFunction function, const char* name,
                                     std::size_t size, void* data) {
    const runtime::GameThreadStart starting;
    return real.CreateThreadWithStackSize(function, name, size, data);
  };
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
