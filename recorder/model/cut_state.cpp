#include "model/cut_state.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "model/scale.hpp"
#include "support/fixed_math.hpp"

namespace retap::inline take {
namespace {

// A take is cut with no bindings in hand, so these are the thresholds that bindings have by
// default.
constexpr Fixed kDefaultPress{500'000};

constexpr Fixed release_for(Fixed press) { return {press.millionths - press.millionths / 4}; }

bool is_stick_y(Control control) {
  return control == Control::pad_lefty || control == Control::pad_righty;
}

/// Whether neither axis is out on the same side in both.
bool point_opposite_ways(const std::array<Sample, 2>& a, const std::array<Sample, 2>& b) {
  return multiply(a[0].value, b[0].value) <= Fixed{} && multiply(a[1].value, b[1].value) <= Fixed{};
}

/// Of x, of y, and of both together.
std::array<Fixed, 3> deflections(const std::array<Sample, 2>& position) {
  const Fixed x = position[0].value;
  const Fixed y = position[1].value;
  return {magnitude(x), magnitude(y), length(x, y)};
}

Record state_record(Micros time, std::uint32_t channel, std::int32_t value, bool stale) {
  return {time, {}, RecordKind::state, channel, value, stale ? kStale : std::string_view()};
}

/// The record for an axis's sample, on the channel that can come nearest to its value.
Record axis_record(const TakeHeader& header, const Sample& sample) {
  Record nearest;
  std::optional<Fixed> least_error;
  for (std::uint32_t index = 0; index < header.channels.size(); ++index) {
    const Channel& channel = header.channels[index];
    if (channel.control != sample.control || device_of(header, channel) != sample.device) continue;
    const std::int32_t raw = denormalise(channel, sample.value);
    const Fixed miss = normalise(channel, raw) - sample.value;
    const Fixed error = std::max(miss, -miss);
    if (least_error && error >= *least_error) continue;
    least_error = error;
    nearest = state_record(sample.time, index, raw, sample.stale);
  }
  return nearest;
}

}  // namespace

// Devices.

/// Whether a pad or joy that joined now might get a player's slot other than that of its number.
bool CutState::would_be_out_of_order(DeviceId device) const {
  const auto is_lower = [&](DeviceId other) { return other.kind == device.kind && other < device; };
  return (device.kind == DeviceKind::pad || device.kind == DeviceKind::joy) &&
         std::ranges::count_if(devices_, is_lower) < device.number - 1;
}

void CutState::track_device(const Sample& sample) {
  if (!keeps_plugs_) return;
  if (sample.kind == SampleKind::unplug) {
    std::erase(devices_, sample.device);
  } else {
    plugged_out_of_order_ |=
        sample.kind == SampleKind::plug && would_be_out_of_order(sample.device);
    if (std::ranges::count(devices_, sample.device) == 0) devices_.push_back(sample.device);
  }
  plugs_.push_back(sample);
}

/// Also if a device that has left might come back out of order, after the cut.
bool CutState::must_repeat_plugs() const {
  assert(keeps_plugs_);
  return plugged_out_of_order_ || std::ranges::any_of(plugs_, [this](const Sample& plug) {
           return plug.kind == SampleKind::unplug && would_be_out_of_order(plug.device);
         });
}

void CutState::drop_plug_history() {
  keeps_plugs_ = false;
  plugs_.clear();
  devices_.clear();
}

// Controls.

void CutState::Analog::move(const Sample& sample) {
  if (sample.time != reported || sample.stale != stale) settle();
  now[is_stick_y(sample.control) ? 1 : 0] = sample;
  reported = sample.time;
  stale = sample.stale;
  unsettled = true;
}

void CutState::Analog::settle() {
  if (!std::exchange(unsettled, false)) return;
  if (stale) origin = now;
  const std::array<Fixed, 3> sizes = deflections(now);
  // One that was found short of the default `press` may be past a binding's own, lower one.
  if (origin && (sizes[2] < release_for(std::min(deflections(*origin)[2], kDefaultPress)) ||
                 point_opposite_ways(*origin, now))) {
    origin.reset();
  }

  if (!pressed_at[2]) since = reported;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] >= kDefaultPress && !pressed_at[i]) since = reported;
    if (sizes[i] >= kDefaultPress) pressed_at[i] = now;
    if (sizes[i] < release_for(kDefaultPress)) pressed_at[i].reset();
  }
}

/// False for a sample that the core would ignore.
bool CutState::track_controls(Sample sample) {
  sample.time += clock_lead_;
  switch (sample.kind) {
    case SampleKind::blur:
    case SampleKind::focus:
      set_focus(sample.kind == SampleKind::focus);
      return true;
    case SampleKind::present:
    case SampleKind::plug:
      unplugged_.erase(sample.device);
      return true;
    case SampleKind::unplug:
      release_all_of(sample.device);
      return unplugged_.insert(sample.device).second;
    default:
      break;
  }
  if (unplugged_.contains(sample.device)) return false;
  if (sample.kind == SampleKind::gap) release_all_of(sample.device);
  if (sample.kind != SampleKind::value) return true;

  const ControlType type = control_type(sample.control);
  if (type == ControlType::absolute) {
    const Control first = nth(sample.control, is_stick_y(sample.control) ? -1 : 0);
    analogs_[{sample.device, first}].move(sample);
  } else if (type == ControlType::button && sample.value != Fixed{}) {
    buttons_.try_emplace({sample.device, sample.control}, sample);
  } else {
    buttons_.erase({sample.device, sample.control});
  }
  return true;
}

void CutState::set_focus(bool focused) {
  if (std::exchange(focused_, focused) == focused) return;
  buttons_.clear();
  if (!focused) return;
  for (auto& [key, analog] : analogs_) {
    analog = {.now = analog.now, .unsettled = true, .stale = true, .reported = analog.reported};
    analog.settle();
  }
}

void CutState::release_all_of(DeviceId device) {
  const auto is_its = [device](const auto& entry) { return entry.first.first == device; };
  std::erase_if(buttons_, is_its);
  std::erase_if(analogs_, is_its);
}

std::vector<Sample> CutState::held_controls() const {
  std::vector<Sample> samples;
  samples.reserve(buttons_.size());
  for (const auto& [key, press] : buttons_) samples.push_back(press);
  for (auto [key, analog] : analogs_) {
    analog.settle();
    for (Sample axis : analog.now) {
      axis.time = analog.since;
      axis.stale = false;
      if (axis.value != Fixed{}) samples.push_back(axis);
    }
  }
  return samples;
}

void CutState::Analog::add_history(std::vector<Sample>& samples) const {
  const auto visit = [&](const Position& position, bool is_stale) {
    for (Sample axis : position) {
      axis.time = since;
      axis.stale = is_stale;
      if (axis.control != Control::none) samples.push_back(axis);
    }
  };
  if (origin) visit(*origin, true);
  bool is_at_now = false;
  const std::array<Fixed, 3> sizes = deflections(now);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (!pressed_at[i] || sizes[i] >= kDefaultPress) continue;
    // What is past its threshold presses first, since afterwards it would count as stale too.
    if (!std::exchange(is_at_now, true)) visit(now, false);
    visit(*pressed_at[i], true);
    visit(now, false);
  }
  if (origin && !is_at_now) visit(now, false);
}

std::vector<Sample> CutState::analog_history() const {
  std::vector<Sample> samples;
  for (const auto& entry : analogs_) {
    // A pointer's place is where the game's cursor goes, and no threshold waits for it.
    if (entry.first.first.kind == DeviceKind::pointer) continue;
    Analog analog = entry.second;
    analog.settle();
    if (!focused_) analog.origin.reset();
    analog.add_history(samples);
  }
  return samples;
}

// Commands.

void CutState::add_command(Micros time, std::string_view text) {
  commands_.push_back({time + clock_lead_++, std::string(text)});
  // A game may turn a tag on and off every frame.
  constexpr std::size_t kFew = 64;
  if (commands_.size() > 2 * commands_kept_ + kFew) commands();
}

const std::vector<CutState::EarlierCommand>& CutState::commands() {
  const std::vector<Sample> presses = control_samples();
  std::map<std::string, Micros> next_times;  // by tag
  std::vector<EarlierCommand> kept;
  std::ranges::reverse(commands_);
  for (EarlierCommand& command : commands_) {
    const std::string& text = command.text;
    if (text.starts_with("tag ") || text.starts_with("untag ")) {
      const auto [next, is_last] = next_times.try_emplace(text.substr(text.find(' ')));
      const Micros until = std::exchange(next->second, command.time);
      const auto press = std::ranges::upper_bound(presses, command.time, {}, &Sample::time);
      if (!is_last && (press == presses.end() || press->time > until)) continue;
    }
    kept.push_back(std::move(command));
  }
  std::ranges::reverse(kept);
  commands_kept_ = kept.size();
  return commands_ = std::move(kept);
}

// As samples.

bool CutState::add(const Sample& sample) {
  if (!track_controls(sample)) return false;
  if (sample.kind == SampleKind::present || sample.kind == SampleKind::plug ||
      sample.kind == SampleKind::unplug) {
    track_device(sample);
  }
  return true;
}

std::vector<Sample> CutState::device_samples() const {
  std::vector<Sample> samples;
  if (must_repeat_plugs()) {
    samples = plugs_;
  } else {
    samples.reserve(devices_.size() + 1);
    for (const DeviceId device : devices_) {
      samples.push_back({.device = device, .kind = SampleKind::present});
    }
  }
  if (!focused_) samples.push_back({.kind = SampleKind::blur});
  return samples;
}

std::vector<Sample> CutState::control_samples() const {
  std::vector<Sample> samples = analog_history();
  for (const Sample& held : held_controls()) samples.push_back(held);
  std::ranges::stable_sort(samples, {}, &Sample::time);
  return samples;
}

std::vector<Sample> CutState::release_samples() const {
  std::vector<Sample> samples = held_controls();
  for (Sample& held : samples) held = {.control = held.control, .device = held.device};
  if (!focused_) samples.push_back({.kind = SampleKind::focus});
  return samples;
}

// As records. Plugs are taken from the records and not from their samples, which also name the
// other kinds of device that a device's channels read as.

void CutState::add(const TakeHeader& header, const Record& record) {
  raw_.apply(header, record);
  decode(header, &record);
  track_new_devices(header);
  if (record.kind == RecordKind::plug || record.kind == RecordKind::unplug) {
    track_device({.device = header.devices[record.index].id,
                  .kind = record.kind == RecordKind::plug ? SampleKind::plug : SampleKind::unplug});
  }
}

void CutState::decode(const TakeHeader& header, const Record* record) {
  decoded_.clear();
  if (!std::exchange(started_, true)) decoder_.start(header, decoded_);
  if (record != nullptr) decoder_.decode(header, *record, decoded_);
  for (const Sample& sample : decoded_) track_controls(sample);
}

void CutState::track_new_devices(const TakeHeader& header) {
  for (; known_devices_ < header.devices.size(); ++known_devices_) {
    const Device& device = header.devices[known_devices_];
    if (device.there_from_start) track_device({.device = device.id, .kind = SampleKind::present});
  }
}

std::vector<Record> CutState::device_records(const TakeHeader& header, Micros time) {
  RawState goal = raw_.state(header);
  goal.values.clear();
  std::vector<Record> records;
  RawStateTracker().move_to(header, goal, time, records);
  return records;
}

std::vector<Record> CutState::move_start_to_cut(TakeHeader& header) {
  track_new_devices(header);
  for (Channel& channel : header.channels) {
    const DeviceId device = header.devices[channel.device].id;
    if (std::ranges::count(plugs_, device, &Sample::device) != 0) channel.rest = channel.centre;
  }
  std::vector<Record> records;
  if (!must_repeat_plugs()) {
    for (Device& device : header.devices) {
      device.there_from_start = std::ranges::count(devices_, device.id) != 0;
    }
    return records;
  }
  for (const Sample& plug : plugs_) {
    if (plug.kind == SampleKind::present) continue;
    assert(lists_device(header, plug.device));
    records.push_back(
        {.kind = plug.kind == SampleKind::plug ? RecordKind::plug : RecordKind::unplug,
         .index = find_or_add_device(header, {plug.device})});
  }
  return records;
}

std::vector<Record> CutState::control_records(const TakeHeader& header) {
  decode(header, nullptr);
  std::vector<Record> records;
  for (const Sample& sample : analog_history()) records.push_back(axis_record(header, sample));

  const std::vector<Sample> pressed = held_controls();
  const RawState held = raw_.state(header);
  for (const auto& [index, raw] : held.values) {
    const Channel& channel = header.channels[index];
    const bool is_axis = control_type(channel.control) != ControlType::button;
    const int side = side_of(channel, raw);
    const Control control = is_axis || side > 0 ? channel.control
                            : side < 0          ? channel.negative
                                                : Control::none;
    const DeviceId device = device_of(header, channel);
    const auto press = std::ranges::find_if(pressed, [&](const Sample& sample) {
      return sample.control == control && sample.device == device &&
             (!is_axis || sample.value == normalise(channel, raw));
    });
    if (press != pressed.end()) {
      records.push_back(state_record(press->time, index, raw, false));
    } else if (is_axis || !held.plugged.contains(channel.device)) {
      continue;
    } else if (control == Control::none) {
      records.push_back(state_record(Micros{0}, index, raw, false));
    } else if (channel.type != ChannelType::button && decoder_.is_out(index)) {
      // An axis that reads as a button must be known to be out, or its next tremble would press.
      records.push_back(state_record(Micros{0}, index, raw, true));
    }
  }
  std::ranges::stable_sort(records, {}, &Record::time);
  return records;
}

std::optional<Record> CutState::carry_over(const TakeHeader& header, Record record) {
  if (names_channel(record.kind) && decoder_.is_stale(header.channels[record.index], record)) {
    record.text = kStale;
  }
  bool is_ignored = false;
  if (names_channel(record.kind)) {
    is_ignored = unplugged_.contains(device_of(header, header.channels[record.index]));
  } else if (names_device(record.kind) && record.kind != RecordKind::plug) {
    is_ignored = unplugged_.contains(header.devices[record.index].id);
  }
  decode(header, &record);
  return is_ignored ? std::nullopt : std::optional(record);
}

}  // namespace retap::inline take
