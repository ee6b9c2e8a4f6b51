// The C library's clocks, sleeps and timed waits, as the game gets them. Every clock is the
// timeline's, from an origin of its own.

#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "runtime/internal.hpp"

namespace retap::preload::runtime {
namespace {

/// What this clock shows when the game starts.
Micros clock_origin(clockid_t clock) {
  switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_TAI:
      return std::chrono::seconds{run_date()};
    case CLOCK_PROCESS_CPUTIME_ID:
    case CLOCK_THREAD_CPUTIME_ID:
      return {};
    default:
      return std::chrono::seconds{1000};  // games take a time of 0 for "not yet"
  }
}

timespec read_clock(clockid_t clock) { return to_timespec(clock_origin(clock) + read_elapsed()); }

Micros time_until(clockid_t clock, const timespec& deadline) {
  return to_micros(deadline) - clock_origin(clock) - elapsed();
}

int sleep_in_game_time(Micros span) {
  sleep_for(span);
  return 0;
}

/// The game works out a deadline from its own clock, which the kernel knows nothing of. `wait`
/// takes one on the real monotonic clock, and returns an error number.
template <typename RealWait>
int wait_until(clockid_t clock, const timespec& deadline, RealWait wait) {
  const Micros span = std::max(Micros{}, time_until(clock, deadline));
  const int error = wait(to_timespec(wall_time() + span));
  if (error == ETIMEDOUT) note_wait(span);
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

Micros to_micros(const timespec& time) {
  using namespace std::chrono;
  return std::min(seconds{time.tv_sec}, floor<seconds>(kNever)) +
         ceil<Micros>(nanoseconds{time.tv_nsec});
}

timespec to_timespec(Micros time) {
  return {time.count() / 1'000'000, time.count() % 1'000'000 * 1000};
}

Micros read_monotonic_clock() { return clock_origin(CLOCK_MONOTONIC) + read_elapsed(); }

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

// ---- Clocks ----

RETAP_EXPORT int clock_gettime(clockid_t clock, timespec* time) noexcept {
  if (!RETAP_GAME_CALLS()) return RETAP_ORIGINAL(clock_gettime)(clock, time);
  *time = read_clock(clock);
  return 0;
}

RETAP_EXPORT int timespec_get(timespec* time, int base) noexcept {
  if (!RETAP_GAME_CALLS()) return RETAP_ORIGINAL(timespec_get)(time, base);
  *time = read_clock(CLOCK_REALTIME);
  return base;
}

RETAP_EXPORT int gettimeofday(timeval* time, void* zone) noexcept {
  const int result = RETAP_ORIGINAL(gettimeofday)(time, zone);
  if (RETAP_GAME_CALLS()) {
    const timespec date = read_clock(CLOCK_REALTIME);
    *time = {date.tv_sec, date.tv_nsec / 1000};
  }
  return result;
}

RETAP_EXPORT time_t time(time_t* copy) noexcept {
  const time_t date =
      RETAP_GAME_CALLS() ? read_clock(CLOCK_REALTIME).tv_sec : RETAP_ORIGINAL(time)(nullptr);
  if (copy != nullptr) *copy = date;
  return date;
}

RETAP_EXPORT clock_t clock() noexcept {
  static_assert(CLOCKS_PER_SEC == Micros::period::den);
  return RETAP_GAME_CALLS() ? read_elapsed().count() : RETAP_ORIGINAL(clock)();
}

RETAP_EXPORT clock_t times(tms* spent) noexcept {
  const clock_t real_ticks = RETAP_ORIGINAL(times)(spent);
  return RETAP_GAME_CALLS() ? read_elapsed().count() * sysconf(_SC_CLK_TCK) / CLOCKS_PER_SEC
                            : real_ticks;
}

// ---- Sleeps. With nothing to watch, `select` and `poll` are sleeps too ----

RETAP_EXPORT int nanosleep(const timespec* span, timespec* left) {
  return RETAP_GAME_CALLS() ? sleep_in_game_time(to_micros(*span))
                            : RETAP_ORIGINAL(nanosleep)(span, left);
}

RETAP_EXPORT int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  if (!RETAP_GAME_CALLS()) return RETAP_ORIGINAL(clock_nanosleep)(clock, flags, time, left);
  const bool absolute = (flags & TIMER_ABSTIME) != 0;
  return sleep_in_game_time(absolute ? time_until(clock, *time) : to_micros(*time));
}

RETAP_EXPORT int usleep(useconds_t span) {
  return RETAP_GAME_CALLS() ? sleep_in_game_time(Micros{span}) : RETAP_ORIGINAL(usleep)(span);
}

RETAP_EXPORT unsigned sleep(unsigned seconds) {
  return RETAP_GAME_CALLS() ? sleep_in_game_time(std::chrono::seconds{seconds})
                            : RETAP_ORIGINAL(sleep)(seconds);
}

RETAP_EXPORT int select(int count, fd_set* reads, fd_set* writes, fd_set* errors,
                        timeval* timeout) {
  return count == 0 && timeout != nullptr && RETAP_GAME_CALLS()
             ? sleep_in_game_time(to_micros({timeout->tv_sec, timeout->tv_usec * 1000}))
             : RETAP_ORIGINAL(select)(count, reads, writes, errors, timeout);
}

RETAP_EXPORT int poll(pollfd* files, nfds_t count, int timeout_ms) {
  return count == 0 && timeout_ms > 0 && RETAP_GAME_CALLS()
             ? sleep_in_game_time(std::chrono::milliseconds{timeout_ms})
             : RETAP_ORIGINAL(poll)(files, count, timeout_ms);
}

// ---- Timed waits ----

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

}  // namespace retap::preload::runtime
