#include "libc/clocks.hpp"

#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <algorithm>

#include "libc/callers.hpp"
#include "time/timeline.hpp"

namespace retap::preload {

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

Micros to_micros(const timespec& time) {
  using namespace std::chrono;
  return std::min(seconds{time.tv_sec}, floor<seconds>(kNever)) +
         ceil<Micros>(nanoseconds{time.tv_nsec});
}

timespec to_timespec(Micros time) {
  return {time.count() / 1'000'000, time.count() % 1'000'000 * 1000};
}

namespace {

timespec read_clock(clockid_t clock) { return to_timespec(clock_origin(clock) + timeline::read()); }

}  // namespace

}  // namespace retap::preload

using namespace retap;
using namespace retap::preload;

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

RETAP_EXPORT int clock_gettime(clockid_t clock, timespec* time) noexcept {
  if (!RETAP_GAME_CALLS()) {
    return RETAP_ORIGINAL(clock_gettime)(clock, time);
  }
  *time = read_clock(clock);
  return 0;
}

RETAP_EXPORT int timespec_get(timespec* time, int base) noexcept {
  if (!RETAP_GAME_CALLS()) {
    return RETAP_ORIGINAL(timespec_get)(time, base);
  }
  *time = read_clock(CLOCK_REALTIME);
  return base;
}

RETAP_EXPORT int gettimeofday(timeval* time, void* zone) noexcept {
  const int result = RETAP_ORIGINAL(gettimeofday)(time, zone);
  if (RETAP_GAME_CALLS()) {
    const timespec now = read_clock(CLOCK_REALTIME);
    *time = {now.tv_sec, now.tv_nsec / 1000};
  }
  return result;
}

RETAP_EXPORT time_t time(time_t* copy) noexcept {
  const time_t now =
      RETAP_GAME_CALLS() ? read_clock(CLOCK_REALTIME).tv_sec : RETAP_ORIGINAL(time)(nullptr);
  if (copy != nullptr) {
    *copy = now;
  }
  return now;
}

RETAP_EXPORT clock_t clock() noexcept {
  static_assert(CLOCKS_PER_SEC == Micros::period::den);
  return RETAP_GAME_CALLS() ? timeline::read().count() : RETAP_ORIGINAL(clock)();
}

RETAP_EXPORT clock_t times(tms* spent) noexcept {
  const clock_t real_ticks = RETAP_ORIGINAL(times)(spent);
  return RETAP_GAME_CALLS() ? timeline::read().count() * sysconf(_SC_CLK_TCK) / CLOCKS_PER_SEC
                            : real_ticks;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
