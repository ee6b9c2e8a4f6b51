// The short way, for most of a pad's samples: reports that cross no threshold and meet no timer go
// straight to the filters. The results are those of samples.cpp, bit for bit.

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "engine/engine.hpp"

namespace retap {
namespace {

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
