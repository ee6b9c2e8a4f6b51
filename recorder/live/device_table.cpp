#include "live/device_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <utility>

#include "base/quoting.hpp"

namespace retap::inline recorder {

DeviceTable::DeviceTable(std::string source, Micros clock_resolution, Warn warn)
    : header_{.source = std::move(source), .clock_resolution = clock_resolution},
      warn_(std::move(warn)) {}

std::optional<std::uint16_t> DeviceTable::add_device(Device device, const std::string& identity) {
  assert(slots_.size() == header_.devices.size());
  int number = 1;
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    if (header_.devices[index].id.kind != device.id.kind) continue;
    if (!slots_[index].plugged && slots_[index].identity == identity) {
      slots_[index].plugged = true;
      return static_cast<std::uint16_t>(index);
    }
    ++number;
  }
  if (number > kMaxDevicesOfAKind) {
    warn_(fmt::format("{} is not recorded: a take holds at most {} devices of a kind",
                      quote(device.name), kMaxDevicesOfAKind));
    return std::nullopt;
  }
  device.id.number = static_cast<std::uint8_t>(number);
  header_.devices.push_back(std::move(device));
  slots_.push_back({identity});
  return static_cast<std::uint16_t>(slots_.size() - 1);
}

std::uint32_t DeviceTable::channel(const Channel& wanted) {
  const auto [entry, is_new] = channels_.try_emplace({wanted.device, wanted.type, wanted.code},
                                                     static_cast<std::uint32_t>(levels_.size()));
  if (is_new) {
    header_.channels.push_back(wanted);
    levels_.push_back(wanted.rest);
  }
  return entry->second;
}

std::uint32_t DeviceTable::open_channel(const Channel& opened) {
  const std::uint32_t index = channel(opened);
  levels_[index] = opened.rest;
  return index;
}

void DeviceTable::plug(std::uint16_t device, Micros time, std::vector<Record>& records) const {
  records.push_back({.time = time, .kind = RecordKind::plug, .index = device});
  for (std::uint32_t index = 0; index < levels_.size(); ++index) {
    const Channel& known = header_.channels[index];
    const std::int32_t level = levels_[index];
    if (known.device == device && (level != known.centre || level != known.rest)) {
      records.push_back({.time = time, .kind = RecordKind::state, .index = index, .value = level});
    }
  }
}

void DeviceTable::unplug(std::uint16_t device, Micros time, std::vector<Record>& records) {
  // SDL first lets go of everything, which the player did not do. Unplugging cancels, and a release
  // fires.
  std::erase_if(records, [&](const Record& record) {
    if (record.time != time || record.kind != RecordKind::value) return false;
    const Channel& channel = header_.channels[record.index];
    return channel.device == device && (channel.type != ChannelType::button || record.value == 0);
  });
  records.push_back({.time = time, .kind = RecordKind::unplug, .index = device});
  slots_[device].plugged = false;
  for (std::size_t index = 0; index < levels_.size(); ++index) {
    if (header_.channels[index].device == device) levels_[index] = header_.channels[index].centre;
  }
}

void DeviceTable::report(std::uint32_t channel, std::int32_t value, Micros time,
                         std::vector<Record>& records) {
  const bool relative = header_.channels[channel].type == ChannelType::relative;
  if (value == (relative ? 0 : std::exchange(levels_[channel], value))) return;
  records.push_back({.time = time, .index = channel, .value = value});
}

}  // namespace retap::inline recorder
