#include "logs/log_clock.hpp"

#include <fmt/core.h>

namespace retap {

Micros LogClock::correct(Micros time, const Place& place, Notices& notices) {
  if (time >= kNever) throw Error(place, "this time is over 140 years after the first one");
  const Micros step = now_ - time;
  origin_ -= step;
  notices.say("steps back in time", place,
              fmt::format("time steps back by {}; what follows is shifted by that much",
                          format_time(step)));
  return now_;
}

}  // namespace retap
