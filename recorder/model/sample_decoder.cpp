#include <limits>
#include <utility>

#include "model/sample_codec.hpp"
#include "model/scale.hpp"

namespace retap {
namespace {

Sample button_sample(const Record& record, DeviceId device, Control control, bool down) {
  const int level = down ? 1 : 0;
  return {record.time, record.late, Fixed::from_int(level), level, control, device};
}

Sample device_sample(const Record& record, DeviceId device, SampleKind kind) {
  return {.time = record.time, .late = record.late, .device = device, .kind = kind};
}

/// A device's own id, then the ids of the other kinds that its channels read as.
std::vector<DeviceId> ids_of(const TakeHeader& header, std::uint32_t device) {
  std::vector<DeviceId> ids{header.devices[device].id};
  for (const Channel& channel : header.channels) {
    if (channel.device != device) continue;
    const DeviceId id = device_of(header, channel);
    if (std::ranges::count(ids, id) + std::ranges::count(header.devices, id, &Device::id) == 0) {
      ids.push_back(id);
    }
  }
  return ids;
}

}  // namespace

SampleDecoder::ChannelState::ChannelState(const Channel& channel, DeviceId owner)
    : scale(channel),
      centre(channel.centre),
      control(channel.control),
      device(owner),
      inverted(channel.inverted),
      in_millionths((channel.per_unit > 0 ? channel.per_unit : channel.max) == Fixed::kOne),
      reads_as_buttons(control == Control::none || control_type(control) == ControlType::button) {}

/// Filled in place, since copying a sample that was only just written stalls the processor.
inline void SampleDecoder::ChannelState::read_axis(const Record& record, Sample& sample) const {
  constexpr std::int64_t kMostRaw = std::numeric_limits<std::int32_t>::max();
  const std::int64_t offset = std::clamp(std::int64_t{record.value} - centre, -kMostRaw, kMostRaw);
  sample.time = record.time;
  sample.late = record.late;
  sample.value = scale(record.value);
  sample.raw = in_millionths ? nominal_raw(control, sample.value)
                             : static_cast<std::int32_t>(inverted ? -offset : offset);
  sample.control = control;
  sample.device = device;
}

std::size_t SampleDecoder::decode_axes(const TakeHeader& header, std::span<const Record> records,
                                       Micros end, std::vector<Sample>& samples) const {
  if (!knows_all_of(header)) return 0;
  // Few enough to stay in the nearest cache. Filling these spares each sample a check for room.
  constexpr std::size_t kMostAtOnce = 256;
  const std::span channels = channels_;
  const auto is_due_axis = [&](const Record& record) {
    return record.kind == RecordKind::value && record.time < end &&
           !channels[record.index].reads_as_buttons;
  };
  records = records.first(std::min(records.size(), kMostAtOnce));
  records = {records.begin(), std::ranges::find_if_not(records, is_due_axis)};
  samples.resize(samples.size() + records.size());
  Sample* sample = samples.data() + (samples.size() - records.size());
  for (const Record& record : records) channels[record.index].read_axis(record, *sample++);
  return records.size();
}

void SampleDecoder::start(const TakeHeader& header, std::vector<Sample>& samples) {
  meet_new(header, Micros{0}, samples);
}

void SampleDecoder::decode(const TakeHeader& header, const Record& record,
                           std::vector<Sample>& samples) {
  if (!knows_all_of(header)) meet_new(header, record.time, samples);
  switch (record.kind) {
    case RecordKind::value:
    case RecordKind::state:
      decode_value(header.channels[record.index], record, samples);
      break;
    case RecordKind::repeat:
      if (const Control control = header.channels[record.index].control;
          control != Control::none && channels_[record.index].reads_as_buttons) {
        samples.push_back(button_sample(record, channels_[record.index].device, control, true));
        samples.back().kind = SampleKind::repeat;
      }
      break;
    case RecordKind::battery:
      samples.push_back(
          device_sample(record, header.devices[record.index].id, SampleKind::battery));
      samples.back().raw = record.value;
      break;
    case RecordKind::plug:
    case RecordKind::unplug:
    case RecordKind::gap:
      decode_device(header, record, samples);
      break;
    case RecordKind::blur:
      samples.push_back(device_sample(record, {}, SampleKind::blur));
      break;
    case RecordKind::focus:
      samples.push_back(device_sample(record, {}, SampleKind::focus));
      break;
    default:
      break;
  }
}

void SampleDecoder::meet_new(const TakeHeader& header, Micros time, std::vector<Sample>& samples) {
  // Pads take player slots as they appear, so those that come together come by number.
  std::vector<DeviceId> present;
  for (std::size_t index = devices_.size(); index < header.devices.size(); ++index) {
    devices_.push_back({.opened = header.devices[index].there_from_start});
    if (devices_.back().opened) present.push_back(header.devices[index].id);
  }
  std::ranges::sort(present);
  for (const DeviceId id : present) {
    samples.push_back(device_sample({time}, id, SampleKind::present));
  }

  for (std::size_t index = channels_.size(); index < header.channels.size(); ++index) {
    const Channel& channel = header.channels[index];
    channels_.emplace_back(channel, device_of(header, channel));
    if (devices_[channel.device].opened) open(header, index, time, samples);
  }
}

void SampleDecoder::open(const TakeHeader& header, std::size_t index, Micros time,
                         std::vector<Sample>& samples) {
  const Channel& channel = header.channels[index];
  if (channel.type == ChannelType::relative || normalise(channel, channel.rest) == Fixed{}) return;
  decode_value(channel,
               {.time = time,
                .kind = RecordKind::state,
                .index = static_cast<std::uint32_t>(index),
                .value = channel.rest},
               samples);
}

void SampleDecoder::decode_value(const Channel& channel, const Record& record,
                                 std::vector<Sample>& samples) {
  ChannelState& state = channels_[record.index];
  const bool stale = is_stale(channel, record);
  if (!state.reads_as_buttons) {
    state.read_axis(record, samples.emplace_back());
    samples.back().stale = stale;
    return;
  }

  const int side = side_of(channel, record.value);
  const int before = std::exchange(state.side, side);
  const auto give = [&](int which, bool down) {
    const Control control = which < 0 ? channel.negative : channel.control;
    if (which != 0 && control != Control::none) {
      samples.push_back(button_sample(record, state.device, control, down));
    }
  };
  if (stale) return;
  if (channel.type == ChannelType::button && record.kind == RecordKind::value) {
    give(1, side != 0);
  } else if (side != before) {
    give(before, false);
    give(side, true);
    // A wheel's notch is over as soon as it happens.
    if (channel.type == ChannelType::relative) give(std::exchange(state.side, 0), false);
  }
}

void SampleDecoder::decode_device(const TakeHeader& header, const Record& record,
                                  std::vector<Sample>& samples) {
  DeviceState& device = devices_[record.index];
  SampleKind kind = record.kind == RecordKind::plug ? SampleKind::plug : SampleKind::unplug;
  if (record.kind == RecordKind::gap) kind = SampleKind::gap;
  for (const DeviceId id : ids_of(header, record.index)) {
    samples.push_back(device_sample(record, id, kind));
  }
  device.had_gap = record.kind == RecordKind::gap;
  const bool first_plug = record.kind == RecordKind::plug && !std::exchange(device.opened, true);
  // As in the core, plugging in what is there already changes nothing.
  if (kind == SampleKind::plug && !first_plug && !device.unplugged) return;
  if (kind != SampleKind::gap) device.unplugged = kind == SampleKind::unplug;
  for (std::size_t index = 0; index < channels_.size(); ++index) {
    if (header.channels[index].device != record.index) continue;
    channels_[index].side = 0;
    if (first_plug) open(header, index, record.time, samples);
  }
}

}  // namespace retap
