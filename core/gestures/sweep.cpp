#include "gestures/sweep.hpp"

#include <utility>

#include "support/fixed_math.hpp"

namespace retap {
namespace {

/// Marks are at least this part of the whole rotation apart, which bounds how many there can be.
constexpr std::int64_t kMarksInRotation = 256;

}  // namespace

Sweep::Sweep(const Rotation& rotation)
    : goal_(magnitude(rotation.degrees)),
      clockwise_(rotation.degrees < Fixed{}),
      within_(rotation.within.value_or(kNever)),
      marks_(kMarksInRotation + 1) {}

void Sweep::forget() {
  angle_.reset();
  swept_ = {};
  marks_.clear();
}

void Sweep::continue_from(const Sweep& other) {
  if (goal_ == other.goal_ && clockwise_ == other.clockwise_ && within_ == other.within_)
    *this = other;
}

void Sweep::mark(Micros now) {
  while (!marks_.empty() && marks_.back().swept >= swept_) marks_.pop_back();
  const Fixed spacing{goal_.millionths / kMarksInRotation};
  if (!marks_.full() && (marks_.empty() || swept_ - marks_.back().swept > spacing)) {
    marks_.push_back({swept_, now});
  }
}

bool Sweep::move(Fixed x, Fixed y, Micros now) {
  const Fixed angle = atan2_degrees(y, x);
  const Fixed turn = wrap_degrees(angle - angle_.value_or(angle));
  // A jump straight across the centre turns neither way.
  if (turn == Fixed::from_int(180)) forget();
  if (!std::exchange(angle_, angle)) return false;

  if (!marks_.empty() && now - marks_.front().left >= within_) {
    marks_.erase_if([&](const Mark& old) { return now - old.left >= within_; });
  }
  mark(now);
  swept_ = clockwise_ ? swept_ - turn : swept_ + turn;
  if (swept_ - marks_.front().swept < goal_) return false;
  marks_.clear();
  swept_ = {};
  return true;
}

}  // namespace retap
