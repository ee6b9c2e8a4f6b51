#pragma once

#include "base/input_file.hpp"
#include "import/warnings.hpp"
#include "retap/time.hpp"

namespace retap::inline recorder {

/// Turns the times in a log into a take's, which start at 0 and never step back.
class LogClock {
 public:
  explicit LogClock(Micros first_time) : origin_(first_time) {}

  /// For the line that `lines` last gave. Throws `Error` for a time too far from the first.
  Micros at(Micros logged, const LineReader& lines, ImportWarnings& warnings) {
    const Micros time = logged - origin_;
    if (time < now_ || time >= kNever) return correct(time, lines.place(), warnings);
    return now_ = time;
  }

  [[nodiscard]] Micros now() const { return now_; }

 private:
  [[gnu::cold]] Micros correct(Micros time, const Place& place, ImportWarnings& warnings) {
    if (time >= kNever) throw Error(place, "this time is over 140 years after the first one");
    const Micros step = now_ - time;
    origin_ -= step;
    warnings.add(
        "steps back in time", place,
        "time steps back by " + format_time(step) + "; what follows is shifted by that much");
    return now_;
  }

  Micros origin_;
  Micros now_{0};
};

}  // namespace retap::inline recorder
