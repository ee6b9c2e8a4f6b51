#include "model/sample_codec.hpp"
#include "model/scale.hpp"

namespace retap {
namespace {

constexpr auto kMillion = static_cast<std::int32_t>(Fixed::kOne);

std::uint16_t device_for(TakeHeader& header, const Sample& sample) {
  const auto index = static_cast<std::size_t>(
      std::ranges::find(header.devices, sample.device, &Device::id) - header.devices.begin());
  if (index == header.devices.size()) {
    header.devices.push_back(
        {.id = sample.device, .there_from_start = sample.kind != SampleKind::plug});
  }
  return static_cast<std::uint16_t>(index);
}

/// Movement in whole counts has a channel of its own, as millionths would overflow.
std::int32_t counts_per_unit(const Sample& sample) {
  if (control_type(sample.control) != ControlType::relative) {
    return is_sensor(sample.control) ? kMillion : 0;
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
        is_sensor(control) ? static_cast<std::int32_t>(kSensorLimit) * kMillion : kMillion;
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
  const std::uint16_t device = device_for(header, sample);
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
      record.kind = RecordKind::plug;
      return record;
    case SampleKind::unplug:
      record.kind = RecordKind::unplug;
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

}  // namespace retap
