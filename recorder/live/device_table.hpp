#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "live/live_source.hpp"

namespace retap::inline recorder {

/// The devices that a live source has seen, and where each of their controls stands.
class DeviceTable {
 public:
  DeviceTable(std::string source, Micros clock_resolution, Warn warn);

  [[nodiscard]] const TakeHeader& header() const { return header_; }

  /// Gives the device the next number of its kind, or its old one if a device with this `identity`
  /// has left. Returns its index, or tells the user that the numbers have run out.
  std::optional<std::uint16_t> add_device(Device device, const std::string& identity);

  /// The index of the channel with this device, type and code, which is added if it is new.
  std::uint32_t channel(const Channel& wanted);
  /// As `channel`, for a device that is being opened: the channel now stands at `opened.rest`.
  std::uint32_t open_channel(const Channel& opened);

  /// Appends the device's arrival, and the state in which it was opened.
  void plug(std::uint16_t device, Micros time, std::vector<Record>& records) const;
  void unplug(std::uint16_t device, Micros time, std::vector<Record>& records);

  /// Appends a sample, unless it says nothing new.
  void report(std::uint32_t channel, std::int32_t value, Micros time, std::vector<Record>& records);

 private:
  struct Slot {
    std::string identity;
    bool plugged = true;
  };

  TakeHeader header_;
  Warn warn_;
  std::vector<Slot> slots_;           ///< by device
  std::vector<std::int32_t> levels_;  ///< by channel
  std::map<std::tuple<std::uint16_t, ChannelType, std::uint32_t>, std::uint32_t> channels_;
};

}  // namespace retap::inline recorder
