#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "schedule/rate.hpp"
#include "support/numbers.hpp"

namespace retap {

/// The times of a rate's frames.
class Schedule {
 public:
  using FrameMarks = std::function<std::optional<Micros>()>;

  /// `marks` serves the rate `recorded`, which has no phases. Where the marks run out, frames go on
  /// at the last one's length.
  Schedule(const Rate& rate, Phase phase, FrameMarks marks);

  /// Takes the next frame's time. Throws `Error` if `recorded` finds no mark at all.
  Micros next();

  /// Takes frames until one is later than `time`.
  Micros next_after(Micros time);

  /// Starts again, with `origin` in the place of time 0.
  void restart(Micros origin);

  /// About how many frames there are up to `time`; 0 for `recorded`, where that is unknown.
  [[nodiscard]] std::int64_t frames_until(Micros time) const;

  /// How many frames `next` and `next_after` have gone through.
  [[nodiscard]] std::int64_t frames_taken() const { return taken_; }

 private:
  Micros next_mark();
  void step();

  Rate rate_;
  Phase phase_;
  FrameMarks marks_;
  SplitMix64 random_{0};
  std::int64_t taken_ = 0;
  Micros upcoming_{};
  std::int64_t remainder_ = 0;  ///< of the division that gave `upcoming_`
  std::optional<Micros> last_mark_;
  Micros mark_spacing_;
};

}  // namespace retap
