#pragma once

#include "base/input_file.hpp"
#include "logs/notices.hpp"
#include "retap/time.hpp"

namespace retap {

/// Turns the times in a log into a take's, which start at 0 and never step back.
class LogClock {
 public:
  explicit LogClock(Micros first_time) : origin_(first_time) {}

  /// For the line that `lines` last gave. Throws `Error` for a time too far from the first.
  Micros at(Micros logged, const LineReader& lines, Notices& notices) {
    const Micros time = logged - origin_;
    if (time < now_ || time >= kNever) return correct(time, lines.place(), notices);
    return now_ = time;
  }

  [[nodiscard]] Micros now() const { return now_; }

 private:
  Micros correct(Micros time, const Place& place, Notices& notices);

  Micros origin_;
  Micros now_{0};
};

}  // namespace retap
