// A game works out a wait's deadline from its own clock, which the kernel knows nothing of.

#include <pthread.h>
#include <semaphore.h>

#include <algorithm>
#include <cerrno>

#include "libc/callers.hpp"
#include "libc/clocks.hpp"
#include "time/timeline.hpp"
#include "time/workers.hpp"

namespace retap::preload {
namespace {

/// `wait` takes a deadline on the real monotonic clock, and returns an error number.
template <typename Wait>
int wait_until(clockid_t clock, const timespec& deadline, Wait wait) {
  const Micros span =
      std::max(Micros{}, to_micros(deadline) - clock_origin(clock) - timeline::elapsed());
  const int error = wait(to_timespec(timeline::wall_time() + span));
  if (error == ETIMEDOUT) {
    timeline::note_wait(span);
  }
  return error;
}

int wait_for_condition(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                       const timespec& deadline) {
  return wait_until(clock, deadline, [&](const timespec& real) {
    return RETAP_ORIGINAL(pthread_cond_clockwait)(condition, mutex, CLOCK_MONOTONIC, &real);
  });
}

int wait_for_semaphore(sem_t* semaphore, clockid_t clock, const timespec& deadline) {
  errno = wait_until(clock, deadline, [&](const timespec& real) {
    return RETAP_ORIGINAL(sem_clockwait)(semaphore, CLOCK_MONOTONIC, &real) == 0 ? 0 : errno;
  });
  return errno == 0 ? 0 : -1;
}

}  // namespace

}  // namespace retap::preload

using namespace retap;
using namespace retap::preload;

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

RETAP_EXPORT int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                                void* (*function)(void*), void* argument) noexcept {
  return RETAP_GAME_CALLS() || workers::StartingForGame::now()
             ? workers::start(thread, attributes, function, argument)
             : RETAP_ORIGINAL(pthread_create)(thread, attributes, function, argument);
}

/// The thread may be asleep by the game's clock, which then has to move.
RETAP_EXPORT int pthread_join(pthread_t thread, void** result) {
  if (timeline::can_advance() && workers::is_alive(thread)) {
    for (workers::settle(); workers::is_alive(thread) && workers::any_asleep();) {
      timeline::note_wait(std::chrono::milliseconds{1});
    }
  }
  return RETAP_ORIGINAL(pthread_join)(thread, result);
}

RETAP_EXPORT int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                        const timespec* deadline) {
  if (!RETAP_GAME_CALLS()) {
    return RETAP_ORIGINAL(pthread_cond_timedwait)(condition, mutex, deadline);
  }
  // A condition does not tell which clock it uses, but the two are decades apart.
  const bool is_date = to_micros(*deadline) >= clock_origin(CLOCK_REALTIME) / 2;
  return wait_for_condition(condition, mutex, is_date ? CLOCK_REALTIME : CLOCK_MONOTONIC,
                            *deadline);
}

RETAP_EXPORT int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                        clockid_t clock, const timespec* deadline) {
  return RETAP_GAME_CALLS()
             ? wait_for_condition(condition, mutex, clock, *deadline)
             : RETAP_ORIGINAL(pthread_cond_clockwait)(condition, mutex, clock, deadline);
}

RETAP_EXPORT int sem_timedwait(sem_t* semaphore, const timespec* deadline) {
  return RETAP_GAME_CALLS() ? wait_for_semaphore(semaphore, CLOCK_REALTIME, *deadline)
                            : RETAP_ORIGINAL(sem_timedwait)(semaphore, deadline);
}

RETAP_EXPORT int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* deadline) {
  return RETAP_GAME_CALLS() ? wait_for_semaphore(semaphore, clock, *deadline)
                            : RETAP_ORIGINAL(sem_clockwait)(semaphore, clock, deadline);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
