#include "run/pace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace retap {
namespace {

/// Within 2%, and the frame or two by which runs differ at their ends.
bool are_about_as_many(std::int64_t frames, std::int64_t other) {
  return std::abs(frames - other) <= 2 + std::max(frames, other) / 50;
}

}  // namespace

double Pace::hertz() const {
  return static_cast<double>(frames) /
         std::chrono::duration<double>(std::max(span, Micros{1})).count();
}

bool Pace::is_own() const {
  return !are_about_as_many(frames, asked_frames) || (overran && asked.kind == RateKind::recorded);
}

bool had_one_rate(const Pace& one, const Pace& other) {
  if (one.asked.sampler != other.asked.sampler) return false;
  if (one.times_hash == other.times_hash) return true;
  // A hitch is one long frame, which a count of frames does not show.
  if (one.asked.kind == RateKind::hitch || other.asked.kind == RateKind::hitch) return false;
  return one.asked != other.asked && (one.is_own() || other.is_own()) &&
         are_about_as_many(one.frames, other.frames);
}

std::string format_pace(const Pace& pace) {
  return fmt::format("{} frames in {:.1f}s, which is {:.1f} Hz", pace.frames,
                     std::chrono::duration<double>(pace.span).count(), pace.hertz());
}

std::string format_real_rate(const Pace& pace) {
  Rate rate = pace.asked;
  if (rate.sampler == Sampler::timed) rate.sampler.reset();
  return format_rate(rate) +
         (pace.is_own() ? fmt::format(" (ran at {:.1f} Hz)", pace.hertz()) : "");
}

}  // namespace retap
