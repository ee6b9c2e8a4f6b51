#include "live/sdl/roster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/quoting.hpp"

namespace retap {

Roster::Roster(std::string source, Micros clock_resolution, Tell tell)
    : header_{.source = std::move(source), .clock_resolution = clock_resolution},
      tell_(std::move(tell)) {}

std::optional<std::uint16_t> Roster::admit(Device device, const std::string& identity) {
  int number = 1;
  for (std::size_t index = 0; index < seats_.size(); ++index) {
    if (header_.devices[index].id.kind != device.id.kind) continue;
    if (!seats_[index].taken && seats_[index].identity == identity) {
      seats_[index].taken = true;
      return static_cast<std::uint16_t>(index);
    }
    ++number;
  }
  if (number > kMaxDevicesOfAKind) {
    tell_(fmt::format("{} is not recorded: a take holds at most {} devices of a kind",
                      quote(device.name), kMaxDevicesOfAKind));
    return std::nullopt;
  }
  device.id.number = static_cast<std::uint8_t>(number);
  header_.devices.push_back(std::move(device));
  seats_.push_back({identity});
  return static_cast<std::uint16_t>(seats_.size() - 1);
}

std::uint32_t Roster::channel(const Channel& wanted) {
  const auto [entry, is_new] = channels_.try_emplace({wanted.device, wanted.type, wanted.code},
                                                     static_cast<std::uint32_t>(levels_.size()));
  if (is_new) {
    header_.channels.push_back(wanted);
    levels_.push_back(wanted.rest);
  }
  return entry->second;
}

std::uint32_t Roster::open_channel(const Channel& opened) {
  const std::uint32_t index = channel(opened);
  levels_[index] = opened.rest;
  return index;
}

void Roster::plug(std::uint16_t device, Micros time, std::vector<Record>& records) const {
  records.push_back({.time = time, .kind = RecordKind::plug, .index = device});
  for (std::uint32_t index = 0; index < levels_.size(); ++index) {
    const Channel& known = header_.channels[index];
    const std::int32_t level = levels_[index];
    if (known.device == device && (level != known.centre || level != known.rest)) {
      records.push_back({.time = time, .kind = RecordKind::state, .index = index, .value = level});
    }
  }
}

void Roster::unplug(std::uint16_t device, Micros time, std::vector<Record>& records) {
  // SDL first lets go of everything, which no hand did. Unplugging cancels, and a release fires.
  std::erase_if(records, [&](const Record& record) {
    if (record.time != time || record.kind != RecordKind::value) return false;
    const Channel& channel = header_.channels[record.index];
    return channel.device == device && (channel.type != ChannelType::button || record.value == 0);
  });
  records.push_back({.time = time, .kind = RecordKind::unplug, .index = device});
  seats_[device].taken = false;
  for (std::size_t index = 0; index < levels_.size(); ++index) {
    if (header_.channels[index].device == device) levels_[index] = header_.channels[index].centre;
  }
}

void Roster::report(std::uint32_t channel, std::int32_t value, Micros time,
                    std::vector<Record>& records) {
  const bool relative = header_.channels[channel].type == ChannelType::relative;
  if (value == (relative ? 0 : std::exchange(levels_[channel], value))) return;
  records.push_back({.time = time, .index = channel, .value = value});
}

}  // namespace retap
