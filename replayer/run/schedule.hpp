#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "run/rate.hpp"
#include "support/numbers.hpp"

namespace retap::inline run {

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

  /// The same for the first at or after `time`, however far off that is.
  Micros skip_to(Micros time);
  /// Goes back to the start, or to the last `restart`, with another rate.
  void turn_to(const Rate& rate, Phase phase, FrameMarks marks);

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
  Micros origin_{};
  Micros upcoming_{};
  std::int64_t remainder_ = 0;  ///< of the division that gave `upcoming_`
  std::optional<Micros> last_mark_;
  Micros mark_spacing_;
};

/// The frame rate that a run really had. A game that sleeps or waits for events sets its own.
struct Pace {
  Rate asked;                     ///< with the run's sampler
  std::int64_t frames = 0;        ///< that the game made; filler frames are not among them
  std::int64_t asked_frames = 0;  ///< that the rate has in the same time
  Micros span{};
  std::uint64_t times_hash = 0;  ///< of when each frame ended
  bool overran = false;          ///< the game made some frame end after its time

  [[nodiscard]] double hertz() const;

  /// Whether the game, and not the rate that was asked for, decided how many frames there were.
  [[nodiscard]] bool is_own() const;
};

/// Whether the runs show nothing about rates, phases or samplers: they had the very same frames, or
/// the game held them to one rate though they asked for two.
bool had_one_rate(const Pace& one, const Pace& other);

/// `350 frames in 10.0s, which is 35.0 Hz`
std::string format_pace(const Pace& pace);

/// `144hz`, or `144hz (ran at 47.6 Hz)`.
std::string format_real_rate(const Pace& pace);

}  // namespace retap::inline run
