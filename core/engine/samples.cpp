// How samples reach the players.
//
// The axis samples that a device reported at one time are a report, and apply together. Otherwise a
// stick that moves diagonally would pass through a sector that it never touched. A report may be
// split over two calls of `feed`, so its samples wait in `pending_` until a later time arrives.
// The buttons of a d-pad whose directions are bound wait in the same way, for the same reason.
//
// A report takes one of two paths:
//
//   general  `apply_axes` ─▶ `Player::move`: thresholds, rotations and filters, a report at a time.
//   fast     `feed_fast` ─▶ `Player::apply_batch`: a run of reports that cross no threshold and
//            meet no timer goes straight to the filters. Most of a pad's reports are like that.
//
// Both give the same bits, which tests/core/properties_test.cpp checks.

#include <algorithm>
#include <cassert>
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
    constexpr std::int64_t kMaxRaw = std::numeric_limits<std::int32_t>::max();
    value.millionths = saturate(value.millionths + saturate(sample.value.millionths));
    raw = static_cast<std::int32_t>(std::clamp(std::int64_t{raw} + sample.raw, -kMaxRaw, kMaxRaw));
    return;
  }
  value.millionths = saturate(sample.value.millionths);
  raw = sample.raw;
  axes.superseded =
      sample.superseded ? axes.superseded | slot.bit() : axes.superseded & ~slot.bit();
}

/// Whether an axis went towards its rest, and so may have let go of a button.
bool any_moved_to_rest(std::span<const Fixed> before, std::span<const Fixed> after) {
  return !std::ranges::equal(before, after, [](Fixed from, Fixed to) {
    return from == Fixed{} || (from > Fixed{} ? to >= from : to <= from);
  });
}

/// The sample's device, its kind and whether it is superseded, to be compared as one.
std::uint32_t source_key(const Sample& sample) {
  static_assert(offsetof(Sample, superseded) + sizeof(bool) - offsetof(Sample, device) == 4);
  std::uint32_t key = 0;
  std::memcpy(&key, reinterpret_cast<const std::byte*>(&sample) + offsetof(Sample, device), 4);
  return key;
}

/// Reads the report at `next` into `axes` and `report`, and returns its end. Null if it is not all
/// quiet; the general path then stores the same values again.
const Sample* read_quiet_report(const Sample* next, const Sample* end, std::uint32_t key,
                                const QuietRanges& quiet, DeviceAxes& axes,
                                AxisBatch::Report& report) {
  const Micros time = report.time = next->time;
  const Micros late = next->late;
  AxisSet changed = 0;
  do {
    const std::size_t slot = quiet.slot_of(next->control);
    const std::int64_t value = next->value.millionths;
    if (slot >= kAxisSlots || source_key(*next) != key || !quiet.contains(slot, value))
      return nullptr;
    axes.values[slot].millionths = report.values[slot] = value;
    axes.raws[slot] = next->raw;
    changed |= AxisSet{1} << slot;
  } while (++next != end && next->time == time && next->late == late);
  report.changed = changed;
  return next;
}

}  // namespace

void Input::Engine::note_dpads(const Layout& layout) {
  for (const Dpad& dpad : layout.dpads) {
    for (const Control side : dpad.control.parts) dpad_sides_.set(index_of(side));
  }
}

bool Input::Engine::is_dpad_sample(const Sample& sample) const {
  return sample.kind == SampleKind::value && sample.control < Control::end &&
         dpad_sides_[index_of(sample.control)];
}

bool Input::Engine::joins_pending(const Sample& sample) const {
  const Sample& first = pending_.front();
  const bool same_poll = sample.polled && is_dpad_sample(sample) && is_dpad_sample(pending_.back());
  return sample.time == first.time && (sample.late == pending_.back().late || same_poll) &&
         sample.kind == SampleKind::value && sample.stale == first.stale && !pending_.full() &&
         (sample.late == first.late || !is_axis_sample(sample));
}

void Input::Engine::feed(std::span<const Sample> samples, EventSink& sink) {
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const Sample& sample = samples[index];
    const bool is_focus = sample.kind == SampleKind::blur || sample.kind == SampleKind::focus;
    if (!is_focus && !names_a_device(sample)) continue;
    if (!pending_.empty() && !joins_pending(sample)) apply_pending(sink);
    const bool opens_report = pending_.empty() && is_axis_sample(sample);
    const std::size_t applied = opens_report ? feed_fast(samples.subspan(index), sink) : 0;
    pending_is_applied_ = applied != 0;
    if (pending_is_applied_) {
      index += applied - 1;
      // Keeps the report open, in case the rest of it comes with the next call.
      pending_.push_back(samples[index]);
      continue;
    }
    if (sample.time > now_) {
      const Micros time = std::min(sample.time, kLatest);
      advance_time(time, time - Micros{1}, sink);
    }
    if (opens_report || !pending_.empty() || is_dpad_sample(sample)) {
      pending_.push_back(sample);
    } else {
      apply(sample, sink);
    }
  }
}

void Input::Engine::apply_pending(EventSink& sink) {
  if (pending_.empty() || pending_is_applied_ ||
      (is_axis_sample(pending_.front()) && feed_fast(pending_, sink) != 0)) {
    return pending_.clear();
  }
  for (Sample& sample : pending_) {
    if (is_axis_sample(sample)) {
      apply_axes(&sample, sink);
    } else if (sample.control != Control::none) {
      apply(sample, sink);
      const Sample* next = &sample + 1;
      const bool has_more =
          next != pending_.end() && is_dpad_sample(*next) && next->device == sample.device;
      if (is_dpad_sample(sample) && !has_more) read_dpads(sample, sink);
    }
  }
  pending_.clear();
}

void Input::Engine::read_dpads(const Sample& last, EventSink& sink) {
  if (!devices_[last.device].has_player()) return;
  step_player(devices_[last.device].player, sink, [&](Player& player, const PlayerEnv& env) {
    player.read_dpads(devices_[last.control].log.last_event(), last.device_time(), env);
  });
}

/// Applies every pending axis sample of one device, and marks them as done.
void Input::Engine::apply_axes(Sample* first, EventSink& sink) {
  const DeviceId id = first->device;
  if (!ensure_connected(id, sink)) return;
  DeviceState& device = devices_[id];
  const auto before = device.axes.values;
  AxisSet changed = 0;
  for (Sample* sample = first; sample != pending_.end(); ++sample) {
    if (sample->device != id || !is_axis_sample(*sample)) continue;
    store_axis(*sample, device.axes);
    changed |= axis_slot(sample->control).bit();
    sample->control = Control::none;
  }
  if (device.player == 0) return;
  const AxisReport report{id, device.axes, changed, first->device_time()};
  step_player(device.player, sink, [&](Player& player, const PlayerEnv& env) {
    const bool latches = first->stale && env.focused && id.kind != DeviceKind::mouse;
    if (latches) player.latch_axes(report, env);
    if (!latches || any_moved_to_rest(before, device.axes.values)) player.move(report, env);
  });
  if (id.kind == DeviceKind::mouse) device.axes = {};
}

void Input::Engine::apply(const Sample& sample, EventSink& sink) {
  switch (sample.kind) {
    case SampleKind::value:
      if (is_button_sample(sample) && ensure_connected(sample.device, sink))
        apply_button(sample, sink);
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
  const EventWriter events{now_, std::max(owner, 1), last_id_, sink};
  DigitalControl& state = devices_[sample.control];
  PressLog& log = state.log;

  if (const std::optional<EventId> press = open_presses_.take(control)) log.set_last_press(*press);
  log.report(down, control, sample.device_time(), events);
  if (down) open_presses_.add(control, log.last_press());
  if (!focused_) return log.mark_handled(id);
  if (sample.superseded) return;
  // A press that finds its button down already followed a release that was never seen.
  if (down == has_device(state.held, id)) return log.drop_if_unhandled(control, events);
  log.mark_handled(id);
  set_device(state.held, id, down);

  if (owner != 0) {
    step_player(owner, sink, [&](Player& player, const PlayerEnv& env) {
      down ? player.press(control, log.last_press(), sample.device_time(), env)
           : player.release(control, log.last_release(), sample.device_time(), env);
    });
  } else if (down) {
    events.drop(DropReason::unbound, ActionId::none, log.last_press(), control);
  }
}

std::size_t Input::Engine::feed_fast(std::span<const Sample> samples, EventSink& sink) {
  assert(is_axis_sample(samples.front()));
  const Sample& first = samples.front();
  DeviceState& device = devices_[first.device];
  if (first.device.kind == DeviceKind::mouse || first.superseded || device.axes.superseded != 0 ||
      !device.has_player()) {
    return 0;
  }
  Player& player = slots_[device.player - 1].player;
  const QuietRanges& quiet = player.quiet_ranges(first.device, env_of(device.player, sink));
  const Micros latest = std::min({next_timer_ - Micros{1}, next_tick_, kLatest});
  const std::uint32_t key = source_key(first);

  AxisBatch batch{device.axes.values};
  std::array<AxisBatch::Report, AxisBatch::kMaxReports> reports;
  AxisBatch::Report* report = reports.data();
  Micros time = now_;
  const Sample* const end = samples.data() + samples.size();
  const Sample* next = &first;
  while (next != end && report != reports.data() + reports.size() && next->time >= time &&
         next->time <= latest) {
    const Sample* after = read_quiet_report(next, end, key, quiet, device.axes, *report);
    if (after == nullptr) break;
    next = after;
    batch.changed |= report->changed;
    time = report++->time;
  }
  if (next == &first) return 0;
  batch.reports = {reports.data(), report};
  player.apply_batch(first.device, batch);
  advance_time(time, time - Micros{1}, sink);
  return static_cast<std::size_t>(next - &first);
}

}  // namespace retap
