#include "model/sample_codec.hpp"

#include <cassert>
#include <limits>
#include <utility>

namespace retap::inline take {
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
  add_new_channels(header, Micros{0}, samples);
}

void SampleDecoder::decode(const TakeHeader& header, const Record& record,
                           std::vector<Sample>& samples) {
  if (!knows_all_of(header)) add_new_channels(header, record.time, samples);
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

void SampleDecoder::add_new_channels(const TakeHeader& header, Micros time,
                                     std::vector<Sample>& samples) {
  assert(devices_.size() <= header.devices.size() && channels_.size() <= header.channels.size());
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

namespace {

constexpr auto kMillion = static_cast<std::int32_t>(Fixed::kOne);

/// Movement in whole counts has a channel of its own, as millionths would overflow.
std::int32_t counts_per_unit(const Sample& sample) {
  if (control_type(sample.control) != ControlType::relative) {
    return has_units(sample.control) ? kMillion : 0;
  }
  const std::int64_t size = std::max(sample.value, -sample.value).millionths;
  return size % kMillion == 0 || size > kSensorLimit * kMillion ? 1 : kMillion;
}

Channel implicit_channel(std::uint16_t device, Control control, std::int32_t per_unit) {
  Channel channel{.device = device,
                  .code = static_cast<std::uint32_t>(control),
                  .control = control,
                  .per_unit = per_unit};
  const ControlType type = control_type(control);
  if (type == ControlType::relative) channel.type = ChannelType::relative;
  if (type == ControlType::absolute) {
    channel.type = ChannelType::absolute;
    channel.max =
        has_units(control) ? static_cast<std::int32_t>(kSensorLimit) * kMillion : kMillion;
    channel.min = is_trigger(control) ? 0 : -channel.max;
  }
  return channel;
}

}  // namespace

std::optional<Record> SampleEncoder::encode(TakeHeader& header, const Sample& sample) {
  Record record{.time = sample.time, .late = sample.late};
  if (sample.kind == SampleKind::blur || sample.kind == SampleKind::focus) {
    record.kind = sample.kind == SampleKind::blur ? RecordKind::blur : RecordKind::focus;
    return record;
  }
  const std::uint16_t device = find_or_add_device(
      header, {.id = sample.device, .there_from_start = sample.kind != SampleKind::plug});
  record.index = device;
  switch (sample.kind) {
    case SampleKind::value:
      record.index = channel_for(header, device, sample);
      record.value = denormalise(header.channels[record.index], sample.value);
      return record;
    case SampleKind::repeat:
      record.kind = RecordKind::repeat;
      record.index = channel_for(header, device, sample);
      return record;
    case SampleKind::plug:
    case SampleKind::unplug:
      record.kind = sample.kind == SampleKind::plug ? RecordKind::plug : RecordKind::unplug;
      return record;
    case SampleKind::gap:
      record.kind = RecordKind::gap;
      return record;
    case SampleKind::battery:
      record.kind = RecordKind::battery;
      record.value = sample.raw;
      return record;
    default:
      return std::nullopt;
  }
}

std::uint32_t SampleEncoder::channel_for(TakeHeader& header, std::uint16_t device,
                                         const Sample& sample) {
  const std::int32_t per_unit = counts_per_unit(sample);
  const auto [entry, is_new] = channels_.try_emplace({device, sample.control, per_unit});
  if (is_new) {
    const Channel channel = implicit_channel(device, sample.control, per_unit);
    entry->second = static_cast<std::uint32_t>(std::ranges::find(header.channels, channel) -
                                               header.channels.begin());
    if (entry->second == header.channels.size()) header.channels.push_back(channel);
  }
  return entry->second;
}

namespace {

std::int32_t raw_value_of(const Channel& channel, const Sample& sample) {
  if (control_type(sample.control) != ControlType::button) {
    return denormalise(channel, sample.value);
  }
  const bool down = sample.value != Fixed{};
  if (channel.type == ChannelType::button) return down ? 1 : 0;
  if (!down) return channel.centre;
  const bool below = sample.control != channel.control || channel.centre == channel.max;
  return below ? channel.min : channel.max;
}

}  // namespace

void ControlChannels::update(const TakeHeader& header) {
  for (; known_ < header.channels.size(); ++known_) {
    const Channel& channel = header.channels[known_];
    for (const Control control : {channel.control, channel.negative}) {
      if (control != Control::none)
        channels_.insert({{device_of(header, channel), control}, known_});
    }
  }
}

std::optional<Record> ControlChannels::record_of(const TakeHeader& header,
                                                 const Sample& sample) const {
  const auto found = channels_.find({sample.device, sample.control});
  if (found == channels_.end()) return std::nullopt;
  Record record{.time = sample.time, .late = sample.late, .index = found->second};
  if (sample.kind == SampleKind::repeat) {
    record.kind = RecordKind::repeat;
  } else {
    record.value = raw_value_of(header.channels[record.index], sample);
  }
  return record;
}

}  // namespace retap::inline take
