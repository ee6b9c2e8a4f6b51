#include <poll.h>
#include <sys/select.h>
#include <unistd.h>

#include "libc/callers.hpp"
#include "libc/clocks.hpp"
#include "time/timeline.hpp"

namespace retap::preload {
namespace {

int sleep_in_game_time(Micros span) {
  timeline::sleep_for(span);
  return 0;
}

}  // namespace

}  // namespace retap::preload

using namespace retap;
using namespace retap::preload;

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

RETAP_EXPORT int nanosleep(const timespec* span, timespec* left) {
  return RETAP_GAME_CALLS() ? sleep_in_game_time(to_micros(*span))
                            : RETAP_ORIGINAL(nanosleep)(span, left);
}

RETAP_EXPORT int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  if (!RETAP_GAME_CALLS()) {
    return RETAP_ORIGINAL(clock_nanosleep)(clock, flags, time, left);
  }
  const bool absolute = (flags & TIMER_ABSTIME) != 0;
  return sleep_in_game_time(to_micros(*time) -
                            (absolute ? clock_origin(clock) + timeline::elapsed() : Micros{}));
}

RETAP_EXPORT int usleep(useconds_t span) {
  return RETAP_GAME_CALLS() ? sleep_in_game_time(Micros{span}) : RETAP_ORIGINAL(usleep)(span);
}

RETAP_EXPORT unsigned sleep(unsigned seconds) {
  return RETAP_GAME_CALLS() ? sleep_in_game_time(std::chrono::seconds{seconds})
                            : RETAP_ORIGINAL(sleep)(seconds);
}

// With nothing to watch, these two are sleeps.

RETAP_EXPORT int select(int count, fd_set* reads, fd_set* writes, fd_set* errors, timeval* limit) {
  return count == 0 && limit != nullptr && RETAP_GAME_CALLS()
             ? sleep_in_game_time(to_micros({limit->tv_sec, limit->tv_usec * 1000}))
             : RETAP_ORIGINAL(select)(count, reads, writes, errors, limit);
}

RETAP_EXPORT int poll(pollfd* files, nfds_t count, int milliseconds) {
  return count == 0 && milliseconds > 0 && RETAP_GAME_CALLS()
             ? sleep_in_game_time(std::chrono::milliseconds{milliseconds})
             : RETAP_ORIGINAL(poll)(files, count, milliseconds);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
