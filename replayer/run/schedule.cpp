#include "run/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "retap/error.hpp"

namespace retap::inline run {
namespace {

/// Divided by a rate in millionths of a hertz, this gives a frame's length in microseconds.
constexpr std::int64_t kSecondByHertz = 1'000'000 * Fixed::kOne;

Micros frame_length(Fixed hertz) { return Micros{kSecondByHertz / hertz.millionths}; }

/// Within 2%, and the frame or two by which runs differ at their ends.
bool are_about_as_many(std::int64_t frames, std::int64_t other) {
  return std::abs(frames - other) <= 2 + std::max(frames, other) / 50;
}

}  // namespace

Schedule::Schedule(const Rate& rate, Phase phase, FrameMarks marks)
    : rate_(rate),
      phase_(phase),
      marks_(std::move(marks)),
      mark_spacing_(frame_length(rate.hertz)) {
  restart(Micros{0});
}

void Schedule::restart(Micros origin) {
  const Micros offset =
      rate_.kind == RateKind::vary
          ? frame_length(rate_.hertz) * phase_.index / phase_.count
          : Micros{kSecondByHertz * phase_.index / (rate_.hertz.millionths * phase_.count)};
  origin_ = origin;
  upcoming_ = origin + offset;
  remainder_ = 0;
  random_ = SplitMix64(rate_.seed);
}

Micros Schedule::next() {
  ++taken_;
  if (rate_.kind == RateKind::recorded) return next_mark();
  while (upcoming_ >= rate_.hitch_at && upcoming_ < rate_.hitch_at + rate_.hitch_for) step();
  const Micros time = upcoming_;
  step();
  return time;
}

Micros Schedule::next_after(Micros time) {
  Micros frame = next();
  while (frame <= time) frame = next();
  return frame;
}

Micros Schedule::skip_to(Micros time) {
  if (rate_.kind == RateKind::steady || rate_.kind == RateKind::hitch) {
    const Micros shortest = frame_length(rate_.hertz);
    const std::int64_t frames = std::max(time - upcoming_, Micros{0}) / (shortest + Micros{1});
    remainder_ += frames * (kSecondByHertz % rate_.hertz.millionths);
    upcoming_ += frames * shortest + Micros{remainder_ / rate_.hertz.millionths};
    remainder_ %= rate_.hertz.millionths;
  }
  return next_after(time - Micros{1});
}

void Schedule::turn_to(const Rate& rate, Phase phase, FrameMarks marks) {
  rate_ = rate;
  phase_ = phase;
  marks_ = std::move(marks);
  restart(origin_);
}

void Schedule::step() {
  const Micros shortest = frame_length(rate_.hertz);
  if (rate_.kind == RateKind::vary) {
    const auto choices =
        static_cast<std::uint64_t>((frame_length(rate_.lowest_hertz) - shortest).count() + 1);
    upcoming_ += shortest + Micros{static_cast<std::int64_t>(random_.next() % choices)};
    return;
  }
  // Frame k is at floor(k * 1e6 / N), whose product would overflow in a long run.
  remainder_ += kSecondByHertz % rate_.hertz.millionths;
  upcoming_ += shortest + Micros{remainder_ / rate_.hertz.millionths};
  remainder_ %= rate_.hertz.millionths;
}

Micros Schedule::next_mark() {
  const std::optional<Micros> mark = marks_();
  if (!mark && !last_mark_) {
    throw Error(
        "the rate `recorded` needs frame marks, and this input has none; they come from "
        "`record --game` and from the rows of a CSV");
  }
  if (mark && last_mark_ && *mark > *last_mark_) mark_spacing_ = *mark - *last_mark_;
  last_mark_ = mark ? *mark : *last_mark_ + mark_spacing_;
  return *last_mark_;
}

std::int64_t Schedule::frames_until(Micros time) const {
  if (rate_.kind == RateKind::recorded) return 0;
  const Fixed slowest = rate_.kind == RateKind::vary ? rate_.lowest_hertz : rate_.hertz;
  const double mean_length = (1e6 / slowest.to_double() + 1e6 / rate_.hertz.to_double()) / 2;
  // A hitch's frames count, since each is worked out before it is left out.
  const Micros span =
      time >= rate_.hitch_at ? std::max(time, rate_.hitch_at + rate_.hitch_for) : time;
  return static_cast<std::int64_t>(static_cast<double>(span.count()) / mean_length);
}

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

}  // namespace retap::inline run
