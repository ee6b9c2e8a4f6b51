#include "gestures/singles.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "support/fixed_math.hpp"

namespace retap {
namespace {

/// Marks are at least this part of the whole rotation apart, which bounds how many there can be.
constexpr std::int64_t kMarksInRotation = 256;

}  // namespace

bool Singles::press(RouteId route, const Press& press, const GestureView& view) {
  const Layout& layout = view.layout;
  State& state = singles_[route];
  switch (layout.routes[route].form) {
    case Form::hold:
      state = {true, press, press.time + layout.source<Hold>(route).duration};
      return take_due(route, view.now).has_value();
    case Form::tap:
      state = {true, press, press.time + layout.source<Tap>(route).shorter_than};
      return false;
    case Form::taps: {
      const Taps& taps = layout.source<Taps>(route);
      const int count = press.time < state.deadline ? state.taps + 1 : 1;
      state = {false, press, press.time + taps.gap, count >= taps.count ? 0 : count};
      return count >= taps.count;
    }
    default:
      return true;
  }
}

bool Singles::release(RouteId route, const GestureView& view) {
  State& state = singles_[route];
  return std::exchange(state.pending, false) && view.layout.routes[route].form == Form::tap &&
         view.now < state.deadline;
}

void Singles::interrupt_taps(const Press& press, const Layout& layout) {
  if (press.control.sector) return;
  for (const RouteId route : layout.rapid_taps) {
    if (!layout.overlap(layout.source<Taps>(route).control, press.control)) forget(route);
  }
}

std::optional<Press> Singles::take_due(RouteId route, Micros now) {
  State& state = singles_[route];
  if (!state.pending || now < state.deadline) return std::nullopt;
  state.pending = false;
  return state.press;
}

Micros Singles::next_timer(const Layout& layout) const {
  Micros next = kNever;
  for (const RouteId route : layout.holds) {
    if (singles_[route].pending) next = std::min(next, singles_[route].deadline);
  }
  return next;
}

void Singles::transfer(RouteId from, RouteId to, bool still_held) {
  singles_[to] = singles_[from];
  if (!still_held) singles_[to].pending = false;
}

RotationTracker::RotationTracker(const Rotation& rotation)
    : goal_(magnitude(rotation.degrees)),
      clockwise_(rotation.degrees < Fixed{}),
      within_(rotation.within.value_or(kNever)),
      marks_(kMarksInRotation + 1) {}

void RotationTracker::forget() {
  angle_.reset();
  swept_ = {};
  marks_.clear();
}

void RotationTracker::continue_from(const RotationTracker& other) {
  if (goal_ == other.goal_ && clockwise_ == other.clockwise_ && within_ == other.within_)
    *this = other;
}

void RotationTracker::mark(Micros now) {
  while (!marks_.empty() && marks_.back().swept >= swept_) marks_.pop_back();
  const Fixed spacing{goal_.millionths / kMarksInRotation};
  if (!marks_.full() && (marks_.empty() || swept_ - marks_.back().swept > spacing)) {
    marks_.push_back({swept_, now});
  }
}

bool RotationTracker::move(Fixed x, Fixed y, Micros now) {
  assert(goal_ > Fixed{});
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
