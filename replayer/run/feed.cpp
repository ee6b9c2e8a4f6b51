#include "run/feed.hpp"

#include "support/numbers.hpp"

namespace retap::inline run {

std::optional<TakeDevice> find_take_device(const TakeHeader& header, DeviceId id) {
  const auto device = std::ranges::find(header.devices, id, &Device::id);
  if (device == header.devices.end()) return std::nullopt;
  TakeDevice found{*device};
  for (const Channel& channel : header.channels) {
    if (channel.device == device - header.devices.begin()) found.channels.push_back(channel);
  }
  return found;
}

std::string format_checkpoint(const Checkpoint& checkpoint, Micros time) {
  return std::to_string((time - checkpoint.pulled).count()) + '\n' + checkpoint.bytes;
}

std::optional<Checkpoint> parse_checkpoint(std::string_view text, Micros time) {
  const std::size_t line_end = text.find('\n');
  const Micros lag{parse_integer(text.substr(0, line_end)).value_or(-1)};
  if (line_end == std::string_view::npos || lag < Micros{0} || lag >= kNever) return std::nullopt;
  return Checkpoint{time - lag, std::string(text.substr(line_end + 1))};
}

}  // namespace retap::inline run
