#include "schedule/schedule.hpp"

#include <utility>

#include "retap/error.hpp"

namespace retap {
namespace {

/// Divided by a rate in millionths of a hertz, this gives a frame's length in microseconds.
constexpr std::int64_t kSecondByHertz = 1'000'000 * Fixed::kOne;

Micros frame_length(Fixed hertz) { return Micros{kSecondByHertz / hertz.millionths}; }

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

}  // namespace retap
