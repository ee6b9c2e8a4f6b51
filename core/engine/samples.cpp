// How samples reach the players.
//
// The axis samples that a device reported at one time are a report, and apply together. Otherwise a
// stick that moves diagonally would pass through a sector that it never touched. A report may be
// split over two calls of `feed`, so its samples wait in `pending_` until a later time arrives.
//
// A report takes one of two paths:
//
//   general  `apply_axes` ─▶ `Player::move`: thresholds, rotations and filters, a report at a time.
//   fast     `feed_fast` ─▶ `Player::apply_batch`: a run of reports that cross no threshold and
//            meet no timer goes straight to the filters. Most of a pad's reports are like that.
//
// Both give the same bits, which tests/core/properties_test.cpp checks.

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <limits>

#include "engine/engine.hpp"
#include "support/fixed_math.hpp"

namespace retap {
namespace {

bool names_a_device(const Sample& sample) {
  return index_of(sample.device.kind) < kDeviceKinds && sample.device.number >= 1 &&
         sample.device.number <= kMaxDevicesOfAKind;
}

bool is_axis_sample(const Sample& sample) {
  const AxisSlot slot = axis_slot(sample.control);
  return sample.kind == SampleKind::value && slot.is_axis() && slot.kind == sample.device.kind;
}

bool is_button_sample(const Sample& sample) {
  return sample.control != Control::none && sample.control < Control::end &&
         !axis_slot(sample.control).is_axis() && device_kind(sample.control) == sample.device.kind;
}

void store_axis(const Sample& sample, DeviceAxes& axes) {
  const AxisSlot slot = axis_slot(sample.control);
  Fixed& value = axes.values[slot.index];
  std::int32_t& raw = axes.raws[slot.index];
  if (slot.kind == DeviceKind::mouse) {
    // Movement adds up even in a polling engine, so none of it is ever superseded.
    constexpr std::int64_t kMostRaw = std::numeric_limits<std::int32_t>::max();
    value.millionths = saturate(value.millionths + saturate(sample.value.millionths));
    raw =
        static_cast<std::int32_t>(std::clamp(std::int64_t{raw} + sample.raw, -kMostRaw, kMostRaw));
    return;
  }
  value.millionths = saturate(sample.value.millionths);
  raw = sample.raw;
  axes.superseded =
      sample.superseded ? axes.superseded | slot.bit() : axes.superseded & ~slot.bit();
}

/// Whether an axis went towards its rest, and so may have let go of a button.
bool any_fell(std::span<const Fixed> before, std::span<const Fixed> after) {
  return !std::ranges::equal(before, after, [](Fixed from, Fixed to) {
    return from == Fixed{} || (from > Fixed{} ? to >= from : to <= from);
  });
}

/// The sample's device, its kind and whether it is superseded, to be compared as one.
std::uint32_t label_of(const Sample& sample) {
  static_assert(offsetof(Sample, superseded) + sizeof(bool) - offsetof(Sample, device) == 4);
  std::uint32_t label = 0;
  std::memcpy(&label, reinterpret_cast<const std::byte*>(&sample) + offsetof(Sample, device), 4);
  return label;
}

/// Reads the report at `next` into `axes` and `report`, and returns its end. Null if it is not all
/// calm; what was stored of it will then be stored again, the long way.
const Sample* read_calm_report(const Sample* next, const Sample* end, std::uint32_t label,
                               const Calm& calm, DeviceAxes& axes, Trail::Report& report) {
  const Micros time = report.time = next->time;
  const Micros late = next->late;
  AxisSet changed = 0;
  do {
    const std::size_t slot = calm.slot_of(next->control);
    const std::int64_t value = next->value.millionths;
    if (slot >= kAxisSlots || label_of(*next) != label || !calm.holds(slot, value)) return nullptr;
    axes.values[slot].millionths = report.values[slot] = value;
    axes.raws[slot] = next->raw;
    changed |= AxisSet{1} << slot;
  } while (++next != end && next->time == time && next->late == late);
  report.changed = changed;
  return next;
}

}  // namespace

void Input::Engine::feed(std::span<const Sample> samples, EventSink& sink) {
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const Sample& sample = samples[index];
    const bool is_focus = sample.kind == SampleKind::blur || sample.kind == SampleKind::focus;
    if (!is_focus && !names_a_device(sample)) continue;
    if (!held_.empty() &&
        (sample.time != held_.front().time || sample.late != held_.front().late ||
         sample.kind != SampleKind::value || sample.stale != held_.front().stale || held_.full())) {
      apply_held(sink);
    }
    const bool opens_report = held_.empty() && is_axis_sample(sample);
    const std::size_t glided = opens_report ? glide(samples.subspan(index), sink) : 0;
    held_has_glided_ = glided != 0;
    if (held_has_glided_) {
      index += glided - 1;
      // This keeps the report's place in the order, in case the rest of it comes with the next
      // call.
      held_.push_back(samples[index]);
      continue;
    }
    if (sample.time > now_) {
      const Micros time = std::min(sample.time, kLatest);
      pass_time(time, time - Micros{1}, sink);
    }
    if (opens_report || !held_.empty()) {
      held_.push_back(sample);
    } else {
      apply(sample, sink);
    }
  }
}

void Input::Engine::apply_held(EventSink& sink) {
  if (held_.empty() || held_has_glided_ || glide(held_, sink) != 0) return held_.clear();
  for (Sample& sample : held_) {
    if (is_axis_sample(sample)) {
      apply_axes(&sample, sink);
    } else if (sample.control != Control::none) {
      apply(sample, sink);
    }
  }
  held_.clear();
}

/// Applies every held axis sample of one device, and marks them as done.
void Input::Engine::apply_axes(Sample* first, EventSink& sink) {
  const DeviceId id = first->device;
  if (!is_there(id, sink)) return;
  DeviceState& device = devices_[id];
  const auto before = device.axes.values;
  AxisSet changed = 0;
  for (Sample* sample = first; sample != held_.end(); ++sample) {
    if (sample->device != id || !is_axis_sample(*sample)) continue;
    store_axis(*sample, device.axes);
    changed |= axis_slot(sample->control).bit();
    sample->control = Control::none;
  }
  if (device.player == 0) return;
  const AxisReport report{id, device.axes, changed, first->device_time()};
  visit(device.player, sink, [&](Player& player, const Turn& turn) {
    const bool latches = first->stale && turn.focused && id.kind != DeviceKind::mouse;
    if (latches) player.latch_axes(report, turn);
    if (!latches || any_fell(before, device.axes.values)) player.move(report, turn);
  });
  if (id.kind == DeviceKind::mouse) device.axes = {};
}

void Input::Engine::apply(const Sample& sample, EventSink& sink) {
  switch (sample.kind) {
    case SampleKind::value:
      if (is_button_sample(sample) && is_there(sample.device, sink)) apply_button(sample, sink);
      break;
    case SampleKind::repeat:
      break;
    case SampleKind::blur:
    case SampleKind::focus:
      set_focus(sample.kind == SampleKind::focus, sink);
      break;
    default:
      apply_device_change(sample, sink);
  }
}

void Input::Engine::apply_button(const Sample& sample, EventSink& sink) {
  const DeviceId id = sample.device;
  const int owner = devices_[id].player;
  const ControlRef control{id, {sample.control}, 1};
  const bool down = sample.value >= Fixed{Fixed::kOne / 2};
  const Instant moment{now_, std::max(owner, 1), last_id_, sink};
  DigitalControl& state = devices_[sample.control];
  PressLog& log = state.log;

  if (const std::optional<EventId> press = open_presses_.take(control)) log.recall(*press);
  log.report(down, control, sample.device_time(), moment);
  if (down) open_presses_.add(control, log.last_press());
  if (!focused_) return log.settle(id);
  if (sample.superseded) return;
  // A press that finds its button down already followed a release that was never seen.
  if (down == has_device(state.held, id)) return log.lose(control, moment);
  log.settle(id);
  set_device(state.held, id, down);

  if (owner != 0) {
    visit(owner, sink, [&](Player& player, const Turn& turn) {
      down ? player.press(control, log.last_press(), turn)
           : player.release(control, log.last_release(), turn);
    });
  } else if (down) {
    moment.drop(DropReason::unbound, ActionId::none, log.last_press(), control);
  }
}

std::size_t Input::Engine::glide(std::span<const Sample> samples, EventSink& sink) {
  const Sample& first = samples.front();
  DeviceState& device = devices_[first.device];
  if (first.device.kind == DeviceKind::mouse || first.superseded || device.axes.superseded != 0 ||
      device.presence != DeviceState::Presence::present || device.player == 0) {
    return 0;
  }
  Player& player = seats_[device.player - 1].player;
  const Calm& calm = player.calm(first.device, turn_of(device.player, sink));
  const Micros latest = std::min({next_timer_ - Micros{1}, next_tick_, kLatest});
  const std::uint32_t label = label_of(first);

  Trail trail{device.axes.values};
  std::array<Trail::Report, Trail::kMostReports> reports;
  Trail::Report* report = reports.data();
  Micros time = now_;
  const Sample* const end = samples.data() + samples.size();
  const Sample* next = &first;
  while (next != end && report != reports.data() + reports.size() && next->time >= time &&
         next->time <= latest) {
    const Sample* after = read_calm_report(next, end, label, calm, device.axes, *report);
    if (after == nullptr) break;
    next = after;
    trail.changed |= report->changed;
    time = report++->time;
  }
  if (next == &first) return 0;
  trail.reports = {reports.data(), report};
  player.follow(first.device, trail);
  pass_time(time, time - Micros{1}, sink);
  return static_cast<std::size_t>(next - &first);
}

}  // namespace retap
