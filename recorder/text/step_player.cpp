#include "text/step_player.hpp"

#include <cassert>
#include <tuple>

#include "model/scale.hpp"
#include "support/control_sets.hpp"

namespace retap::inline take {
namespace {

constexpr Micros kMoveTick{1000};

/// Where a control is while it is pressed.
std::array<Fixed, 4> pressed_position(const ControlRef& control) {
  if (!control.sector) return {Fixed::from_int(1)};
  if (is_dpad_sector(control)) {
    std::array<Fixed, 4> sides{};
    for (std::size_t part = 0; part < sides.size(); ++part)
      sides[part] = Fixed::from_int(needs_side(*control.sector, part) ? 1 : 0);
    return sides;
  }
  constexpr std::int64_t kDiagonal = 707'107;
  const auto [x, y] = heading_of(*control.sector);
  const std::int64_t level = x != 0 && y != 0 ? kDiagonal : Fixed::kOne;
  return {Fixed{x * level}, Fixed{y * level}};
}

SampleKind sample_kind_of(InputVerb verb) {
  switch (verb) {
    case InputVerb::repeat:
      return SampleKind::repeat;
    case InputVerb::plug:
      return SampleKind::plug;
    case InputVerb::unplug:
      return SampleKind::unplug;
    case InputVerb::battery:
      return SampleKind::battery;
    case InputVerb::blur:
      return SampleKind::blur;
    case InputVerb::focus:
      return SampleKind::focus;
    default:
      return SampleKind::value;
  }
}

Fixed interpolate(Fixed from, Fixed to, Micros elapsed, Micros duration) {
  assert(elapsed <= duration);
  const std::int64_t distance = (to - from).millionths;
  if (elapsed == duration) return to;
  // Short of the end, `elapsed` is in whole ticks, which keeps the products small.
  const std::int64_t travelled = distance * (elapsed / kMoveTick);
  return from +
         Fixed{travelled / duration.count() * kMoveTick.count() +
               divide_rounded(travelled % duration.count() * kMoveTick.count(), duration.count())};
}

}  // namespace

bool StepPlayer::Pending::operator<(const Pending& other) const {
  // By when their steps began, so that a tap ends before the next begins, in any order of lines.
  return std::tie(sample.time, begun, releases, part) >
         std::tie(other.sample.time, other.begun, other.releases, other.part);
}

void StepPlayer::add(Micros time, const InputStep& step) {
  upcoming_.push({{time, steps_++}, step});
}

void StepPlayer::begin(const Upcoming& upcoming) {
  const InputStep& step = upcoming.step;
  const Micros time = upcoming.begun.first;
  Pending pending{
      .sample = {.time = time, .device = step.control.device, .kind = sample_kind_of(step.verb)},
      .begun = upcoming.begun,
      .sector = step.control.sector,
      .is_side = is_dpad_sector(step.control)};
  switch (step.verb) {
    case InputVerb::press:
    case InputVerb::repeat:
      add_press(pending, step.control);
      break;
    case InputVerb::tap:
      add_press(pending, step.control);
      pending.sample.time += step.duration;
      add_release(pending, step.control);
      break;
    case InputVerb::release:
      pending.yields = !step.control.sector;
      add_release(pending, step.control);
      break;
    case InputVerb::move_to:
    case InputVerb::move_by:
      pending.duration = step.duration;
      pending.sample.time += std::min(step.duration, kMoveTick);
      add_parts(pending, step.control, step.amounts);
      break;
    default:
      pending.sample.raw = static_cast<std::int32_t>(step.amounts[0].millionths / Fixed::kOne);
      pending_.push(pending);
  }
}

void StepPlayer::add_press(Pending pending, const ControlRef& control) {
  add_parts(pending, control, pressed_position(control));
}

void StepPlayer::add_release(Pending pending, const ControlRef& control) {
  pending.releases = true;
  // A wheel stays where its notch took it.
  if (!is_notch(control)) add_parts(pending, control, {});
}

void StepPlayer::add_parts(Pending pending, const ControlRef& control,
                           const std::array<Fixed, 4>& values) {
  // As on a real mouse, an axis that stands still while the other moves gives no sample.
  const bool skip_zeros =
      control_type(control.parts[0]) == ControlType::relative && values != std::array<Fixed, 4>{};
  for (pending.part = 0; pending.part < control.count; ++pending.part) {
    pending.sample.control = control.parts[pending.part];
    pending.sample.value = values[pending.part];
    if (skip_zeros && pending.sample.value == Fixed{}) continue;
    if (pending.is_side && pending.releases && !needs_side(*pending.sector, pending.part)) continue;
    Axis* axis = axis_of(pending.sample);
    if (axis != nullptr && pending.yields) axis->moves.insert(pending.begun);
    pending_.push(pending);
  }
}

StepPlayer::Axis* StepPlayer::axis_of(const Sample& sample) {
  if (sample.kind != SampleKind::value || control_type(sample.control) != ControlType::absolute) {
    return nullptr;
  }
  return &axes_[{sample.device, sample.control}];
}

/// Rolling a d-pad to another direction moves only the buttons that differ.
bool StepPlayer::leaves_side_as_it_is(const Pending& pending) const {
  if (!pending.is_side) return false;
  const auto held = sides_.find({pending.sample.device, pending.sample.control});
  if (pending.releases) return held != sides_.end() && held->second != pending.sector;
  return (held != sides_.end()) == (pending.sample.value != Fixed{});
}

void StepPlayer::note_side(const Pending& pending) {
  const Sample& sample = pending.sample;
  if (sample.kind == SampleKind::blur) sides_.clear();
  if (sample.kind == SampleKind::unplug)
    std::erase_if(sides_, [&](const auto& side) { return side.first.first == sample.device; });
  if (sample.kind != SampleKind::value) return;
  if (sample.value == Fixed{}) {
    sides_.erase({sample.device, sample.control});
  } else if (pending.is_side) {
    sides_[{sample.device, sample.control}] = *pending.sector;
  }
}

bool StepPlayer::is_superseded(const Pending& pending) {
  const Axis* axis = axis_of(pending.sample);
  if (axis == nullptr) return false;
  // Letting go of one sector leaves the stick in the next one that it was rolled to.
  if (!pending.yields) return axis->sector && axis->sector != pending.sector;
  const auto later = axis->moves.upper_bound(pending.begun);
  return later != axis->moves.end() && later->first < pending.sample.time;
}

const Sample* StepPlayer::peek() {
  while (true) {
    if (!upcoming_.empty() &&
        (pending_.empty() || upcoming_.top().begun.first <= pending_.top().sample.time)) {
      begin(upcoming_.top());
      upcoming_.pop();
    } else if (!pending_.empty() && is_superseded(pending_.top())) {
      pending_.pop();
    } else if (!pending_.empty() && leaves_side_as_it_is(pending_.top())) {
      if (!pending_.top().releases) note_side(pending_.top());
      pending_.pop();
    } else {
      break;
    }
  }
  if (pending_.empty()) return nullptr;
  const Pending& first = pending_.top();
  next_ = first.sample;
  if (first.duration > Micros{0}) {
    next_.value = interpolate(first.from.value_or(axis_of(next_)->position), first.sample.value,
                              next_.time - first.begun.first, first.duration);
  }
  if (next_.control != Control::none) next_.raw = nominal_raw(next_.control, next_.value);
  return &next_;
}

void StepPlayer::pop() {
  if (peek() == nullptr) return;
  Pending first = pending_.top();
  pending_.pop();
  note_side(first);
  if (next_.kind == SampleKind::unplug) {
    for (auto& [key, axis] : axes_)
      if (key.first == next_.device) axis.position = {};
  }
  Axis* axis = axis_of(next_);
  if (axis == nullptr) return;

  const Micros end = first.begun.first + first.duration;
  if (next_.time < end) {
    first.from = first.from.value_or(axis->position);
    first.sample.time = std::min(next_.time + kMoveTick, end);
    pending_.push(first);
  }
  axis->position = next_.value;
  axis->sector = first.releases ? std::nullopt : first.sector;
  if (first.yields) axis->moves.erase(axis->moves.begin(), axis->moves.lower_bound(first.begun));
}

}  // namespace retap::inline take
