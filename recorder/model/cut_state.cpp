#include "model/cut_state.hpp"

#include <algorithm>
#include <utility>

#include "model/record.hpp"
#include "model/scale.hpp"

namespace retap {
namespace {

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

void CutState::follow(const TakeHeader& header, const Record* record) {
  samples_.clear();
  if (!std::exchange(started_, true)) decoder_.start(header, samples_);
  if (record != nullptr) decoder_.decode(header, *record, samples_);
  for (const Sample& sample : samples_) controls_.note(sample);
}

void CutState::apply(const TakeHeader& header, const Record& record) {
  tracker_.apply(header, record);
  follow(header, &record);
}

Held CutState::devices(const TakeHeader& header) {
  Held held = tracker_.held(header);
  held.values.clear();
  return held;
}

std::vector<Record> CutState::controls(const TakeHeader& header) {
  follow(header, nullptr);
  std::vector<Record> records;
  for (const Sample& sample : controls_.lead_in()) records.push_back(axis_record(header, sample));

  const std::vector<Sample> pressed = controls_.held();
  const Held held = tracker_.held(header);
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
    is_ignored = controls_.is_unplugged(device_of(header, header.channels[record.index]));
  } else if (names_device(record.kind) && record.kind != RecordKind::plug) {
    is_ignored = controls_.is_unplugged(header.devices[record.index].id);
  }
  follow(header, &record);
  return is_ignored ? std::nullopt : std::optional(record);
}

}  // namespace retap
