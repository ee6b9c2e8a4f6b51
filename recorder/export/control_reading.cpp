#include "export/control_reading.hpp"

#include <utility>

#include "model/scale.hpp"

namespace retap {

ControlReading ControlReader::read(const TakeHeader& header, const Record& record) {
  while (sides_.size() < header.channels.size()) {
    const Channel& added = header.channels[sides_.size()];
    sides_.push_back(side_of(added, added.rest));
  }
  const Channel& channel = header.channels[record.index];
  const DeviceId device = device_of(header, channel);
  if (record.kind == RecordKind::repeat) return {device, channel.control, Fixed::from_int(1)};
  if (control_type(channel.control) != ControlType::button) {
    return {device, channel.control, normalise(channel, record.value)};
  }
  const int side = side_of(channel, record.value);
  const int before = std::exchange(sides_[record.index], side);
  const bool below = side < 0 || (side == 0 && before < 0);
  return {device, below ? channel.negative : channel.control, Fixed::from_int(side == 0 ? 0 : 1),
          side * before < 0};
}

}  // namespace retap
