#include "text/control_channels.hpp"

#include "model/scale.hpp"

namespace retap {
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

}  // namespace retap
