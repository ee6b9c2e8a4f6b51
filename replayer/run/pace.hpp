#pragma once

#include <cstdint>
#include <string>

#include "schedule/rate.hpp"

namespace retap {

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

}  // namespace retap
