// A game may wait for its own timer or audio callback, which runs only as the clock moves.

#include <algorithm>
#include <atomic>

#include "sdl/real.hpp"
#include "time/alarms.hpp"
#include "time/timeline.hpp"
#include "time/workers.hpp"

namespace retap::preload {
namespace {

std::atomic<SDL_cond*> awaited = nullptr;

/// `attempt` really waits, for at most the given milliseconds, and returns as SDL's waits do.
/// `pass` runs a task with the wait's mutex released.
template <typename Attempt, typename Pass>
int wait_in_game_time(Uint32 limit_ms, Attempt attempt, Pass pass) {
  if (!timeline::can_advance()) {
    return attempt(limit_ms);
  }
  const Micros deadline = limit_ms == SDL_MUTEX_MAXWAIT
                              ? kNever
                              : timeline::now() + std::chrono::milliseconds{limit_ms};
  if (attempt(0) == 0) return 0;
  pass(workers::settle);
  for (Micros next = std::min(deadline, next_alarm()); next != kNever;
       next = std::min(deadline, next_alarm())) {
    const int result = attempt(0);
    if (result != SDL_MUTEX_TIMEDOUT || timeline::now() >= deadline) {
      return result;
    }
    pass([&] { timeline::note_wait(std::max(next - timeline::now(), Micros{1})); });
  }
  return attempt(SDL_MUTEX_MAXWAIT);
}

int wait_for_post(SDL_sem* semaphore, Uint32 limit_ms) {
  return wait_in_game_time(
      limit_ms, [&](Uint32 ms) { return real.SemWaitTimeout(semaphore, ms); },
      [](auto task) { task(); });
}

int wait_for_signal(SDL_cond* condition, SDL_mutex* mutex, Uint32 limit_ms) {
  bool signalled = false;
  return wait_in_game_time(
      limit_ms,
      [&](Uint32 ms) { return signalled ? 0 : real.CondWaitTimeout(condition, mutex, ms); },
      [&](auto task) {
        awaited = condition;
        real.UnlockMutex(mutex);
        task();
        real.LockMutex(mutex);
        signalled = awaited.exchange(nullptr) == nullptr;
      });
}

SDL_cond* note_signal(SDL_cond* condition) {
  SDL_cond* expected = condition;
  awaited.compare_exchange_strong(expected, nullptr);
  return condition;
}

}  // namespace

void replace_waits(Sdl& sdl) {
  sdl.SemWaitTimeout = wait_for_post;
  sdl.SemWait = [](SDL_sem* semaphore) { return wait_for_post(semaphore, SDL_MUTEX_MAXWAIT); };
  sdl.CondWaitTimeout = wait_for_signal;
  sdl.CondWait = [](SDL_cond* condition, SDL_mutex* mutex) {
    return wait_for_signal(condition, mutex, SDL_MUTEX_MAXWAIT);
  };
  sdl.CondSignal = [](SDL_cond* condition) { return real.CondSignal(note_signal(condition)); };
  sdl.CondBroadcast = [](SDL_cond* condition) {
    return real.CondBroadcast(note_signal(condition));
  };
  sdl.CreateThread = [](SDL_ThreadFunction function, const char* name, void* data) {
    const workers::StartingForGame starting;
    return real.CreateThread(function, name, data);
  };
  sdl.CreateThreadWithStackSize = [](SDL_ThreadFunction function, const char* name,
                                     std::size_t size, void* data) {
    const workers::StartingForGame starting;
    return real.CreateThreadWithStackSize(function, name, size, data);
  };
}

}  // namespace retap::preload
