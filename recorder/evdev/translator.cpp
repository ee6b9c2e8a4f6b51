#include "evdev/translator.hpp"

#include <linux/input.h>

#include <algorithm>
#include <numeric>

#include "edit/device_list.hpp"
#include "model/scale.hpp"

namespace retap {
namespace {

void set_range(const EvdevAxis& axis, CodeReading::Span span, Channel& channel) {
  using Span = CodeReading::Span;
  const auto [min, max] = std::minmax(axis.min, axis.max);
  const std::int32_t middle = std::midpoint(max, min);  // rounds up: 128 of 0..255
  channel.min = span == Span::upper_half ? middle : min;
  channel.max = span == Span::lower_half ? middle : max;
  channel.centre = middle;
  if (span == Span::from_min || span == Span::from_max) {
    channel.centre = span == Span::from_min ? min : max;
  }
  if (channel.per_unit != 0) {
    channel.centre = std::clamp(0, min, max);
  }
  channel.rest = axis.value.value_or(channel.centre);
}

}  // namespace

std::optional<std::uint16_t> find_pad_of_sensors(const TakeHeader& header,
                                                 const EvdevDescription& sensors) {
  if (!are_motion_sensors(sensors)) {
    return std::nullopt;
  }
  for (std::size_t index = 0; index < header.devices.size(); ++index) {
    const Device& pad = header.devices[index];
    const auto is_its_sensor = [index](const Channel& channel) {
      return channel.device == index && is_sensor(channel.control);
    };
    if (pad.id.kind == DeviceKind::pad && pad.vendor == sensors.vendor &&
        pad.product == sensors.product && std::ranges::none_of(header.channels, is_its_sensor)) {
      return static_cast<std::uint16_t>(index);
    }
  }
  return std::nullopt;
}

EvdevTranslator::EvdevTranslator(TakeHeader& header, const EvdevDescription& description,
                                 std::optional<std::uint16_t> join)
    : layout_(find_layout(description)),
      device_(join.value_or(static_cast<std::uint16_t>(header.devices.size()))),
      joined_(join.has_value()) {
  if (!joined_) {
    header.devices.push_back({lowest_free_id(header, layout_.kind), description.name,
                              description.bus, description.vendor, description.product,
                              description.version});
  }
  for (const auto& [code, axis] : description.absolute) {
    add_axis(header, code, axis);
  }
  for (const std::uint16_t code : description.held) {
    const std::uint32_t index = channel_of(header, {EV_KEY, code}, 1);
    header.channels[index].rest = 1;
  }
}

void EvdevTranslator::add_axis(TakeHeader& header, std::uint16_t code, const EvdevAxis& axis) {
  const auto index = add_channel(header, key_of({EV_ABS, code}), describe({EV_ABS, code}, axis));
  if (code < axis_channels_.size()) axis_channels_[code] = index;
  if (code == ABS_MT_SLOT) {
    slot_ = axis.value.value_or(0);
  }
}

std::optional<Record> EvdevTranslator::translate(TakeHeader& header, Micros time, EvdevCode code,
                                                 std::int32_t value) {
  if (code.type == EV_SYN) {
    return synchronise(time, code.code);
  }
  if (code.type != EV_KEY && code.type != EV_REL && code.type != EV_ABS) {
    return std::nullopt;
  }
  const bool listed_axis =
      code.type == EV_ABS && code.code < axis_channels_.size() && axis_channels_[code.code];
  Record record{.time = time,
                .index = listed_axis ? *axis_channels_[code.code] : channel_of(header, code, value),
                .value = value};
  if (code.type == EV_KEY) {
    record.kind = value == 2 ? RecordKind::repeat : RecordKind::value;
    record.value = value != 0 ? 1 : 0;
  } else if (code == EvdevCode{EV_ABS, ABS_MT_SLOT}) {
    slot_ = value;
  } else if (code.type == EV_ABS && code.code > ABS_MT_SLOT && (slot_ != 0 || later_finger_)) {
    record.index = later_finger_channel(header, code, record.index);
  }
  return record;
}

std::optional<Record> EvdevTranslator::synchronise(Micros time, std::uint16_t code) {
  later_finger_ = code == SYN_MT_REPORT;
  if (code != SYN_DROPPED) {
    return std::nullopt;
  }
  return Record{.time = time, .kind = RecordKind::gap, .index = device_};
}

Channel EvdevTranslator::describe(EvdevCode code, const EvdevAxis& axis) const {
  const auto known = layout_.readings.find(code);
  const CodeReading reading =
      known != layout_.readings.end() ? known->second : CodeReading{desktop_control(code)};
  Channel channel{.device = device_,
                  .code = code.code | (joined_ ? kJoinedSensorCode : 0),
                  .label = evdev_name(code),
                  .control = reading.control,
                  .negative = reading.negative,
                  .per_unit = reading.per_unit,
                  .inverted = reading.inverted};
  if (code.type == EV_ABS) {
    channel.type = ChannelType::absolute;
    set_range(axis, reading.span, channel);
  } else if (code.type == EV_REL) {
    channel.type = ChannelType::relative;
    channel.per_unit = std::max(channel.per_unit, 1);
  }
  return channel;
}

std::uint32_t EvdevTranslator::add_channel(TakeHeader& header, std::uint32_t key, Channel channel) {
  header.channels.push_back(std::move(channel));
  return channels_[key] = static_cast<std::uint32_t>(header.channels.size() - 1);
}

std::uint32_t EvdevTranslator::channel_of(TakeHeader& header, EvdevCode code, std::int32_t value) {
  if (const auto found = channels_.find(key_of(code)); found != channels_.end()) {
    return found->second;
  }
  return add_channel(header, key_of(code),
                     describe(code, guess_evdev_axis(code.code, value, value)));
}

/// Only the first finger moves the pointer; the others stay in the take, on channels of their own.
std::uint32_t EvdevTranslator::later_finger_channel(TakeHeader& header, EvdevCode code,
                                                    std::uint32_t first) {
  if (header.channels[first].control == Control::none) {
    return first;
  }
  const std::uint32_t key = key_of(code) | kLaterFingerCode;
  if (const auto found = channels_.find(key); found != channels_.end()) {
    return found->second;
  }
  Channel channel = header.channels[first];
  channel.code |= kLaterFingerCode;
  channel.control = Control::none;
  return add_channel(header, key, std::move(channel));
}

}  // namespace retap
