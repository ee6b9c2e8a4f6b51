#pragma once

#include <cassert>
#include <cstdint>
#include <vector>

#include "model/record.hpp"
#include "model/take_header.hpp"

namespace retap::inline take {

/// Keeps one source's devices and channels in a header that holds others' too.
class HeaderJoin {
 public:
  /// Adds what is new in `own`. `id_for(DeviceId)` names each device in `joint`: one whose name is
  /// there already is taken to be that device.
  template <typename IdFor>
  void update(const TakeHeader& own, TakeHeader& joint, IdFor id_for) {
    assert(devices_.size() <= own.devices.size() && channels_.size() <= own.channels.size());
    while (devices_.size() < own.devices.size()) {
      Device device = own.devices[devices_.size()];
      device.id = id_for(device.id);
      devices_.push_back(find_or_add_device(joint, device));
    }
    while (channels_.size() < own.channels.size()) {
      Channel channel = own.channels[channels_.size()];
      channel.device = devices_[channel.device];
      channels_.push_back(static_cast<std::uint32_t>(joint.channels.size()));
      joint.channels.push_back(std::move(channel));
    }
  }

  /// The source's record, with the joint header's index.
  [[nodiscard]] Record joined(Record record) const {
    if (names_channel(record.kind)) record.index = channels_[record.index];
    if (names_device(record.kind)) record.index = devices_[record.index];
    return record;
  }

 private:
  std::vector<std::uint16_t> devices_;  ///< by the source's own indexes
  std::vector<std::uint32_t> channels_;
};

}  // namespace retap::inline take
