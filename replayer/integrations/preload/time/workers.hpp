#pragma once

#include <pthread.h>

#include "retap/time.hpp"

/// The threads that a game starts. Its clock stands still while one of them has work to do, so that
/// loading in the background ends in the same frame on every run.
namespace retap::preload::workers {

/// As `pthread_create`.
int start(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*),
          void* argument);

/// Whether this is one of them, and has not ended.
bool is_alive(pthread_t thread);

/// Returns once each of them waits for something, or has ended.
void settle();

/// On any thread but the game's: waits until the game's clock has moved this far. If the game's
/// thread is itself held up, perhaps by this one, the wall clock counts instead.
void sleep_for(Micros span);

/// Whether a thread is in `sleep_for`.
bool any_asleep();

/// While one exists, the thread that SDL starts is the game's, not one of its own.
class StartingForGame {
 public:
  StartingForGame();
  StartingForGame(const StartingForGame&) = delete;
  StartingForGame& operator=(const StartingForGame&) = delete;
  ~StartingForGame();

  static bool now();
};

}  // namespace retap::preload::workers
