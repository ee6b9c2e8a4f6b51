#include "model/take_header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace retap::inline take {
namespace {

bool exists(Control control) {
  return control <= mouse_button(kMouseButtons) ||
         (control >= Control::first_joy_button &&
          control < nth(Control::first_joy_hat, 4 * kJoyHats)) ||
         (control >= Control::first_key && control < Control::end);
}

void validate_controls(const Channel& channel) {
  if (!exists(channel.control) || !exists(channel.negative)) {
    throw Error("a channel reads as a control that does not exist");
  }
  if (channel.negative == Control::none) return;
  if (control_type(channel.control) != ControlType::button ||
      control_type(channel.negative) != ControlType::button ||
      (channel.control != Control::none &&
       device_kind(channel.control) != device_kind(channel.negative))) {
    throw Error("a channel's two sides must be buttons of one device");
  }
}

}  // namespace

void validate(const TakeHeader& header) {
  if (header.clock_resolution < Micros{0} || header.clock_resolution >= kNever) {
    throw Error("the clock's resolution is out of range");
  }
  if (const auto& play = header.play;
      play && (play->start < Micros{0} || play->start >= kNever || play->frames_lost < 0 ||
               play->frames_lost > play->start.count())) {
    throw Error("the play's start is out of range");
  }
  std::set<DeviceId> ids;
  for (const Device& device : header.devices) {
    if (device.id.kind > DeviceKind::pointer || device.id.number < 1 ||
        device.id.number > kMaxDevicesOfAKind) {
      throw Error("a device's kind or number is out of range");
    }
    if (!ids.insert(device.id).second) {
      throw Error(fmt::format("there are two devices called {}", device_name(device.id)));
    }
  }
  for (const Channel& channel : header.channels) validate(header, channel);
}

void validate(const TakeHeader& header, const Channel& channel) {
  if (header.channels.size() > kMaxChannels) {
    throw Error(fmt::format("the channels are over the limit of {}", kMaxChannels));
  }
  if (channel.device >= header.devices.size()) throw Error("a channel's device is not declared");
  if (channel.type > ChannelType::relative) throw Error("a channel's type is unknown");
  if (channel.min > channel.centre || channel.centre > channel.max) {
    throw Error(fmt::format("a channel's minimum, centre and maximum are out of order: {} {} {}",
                            channel.min, channel.centre, channel.max));
  }
  if (channel.per_unit < 0) throw Error("a channel's counts per unit are negative");
  validate_controls(channel);
}

bool lists_device(const TakeHeader& header, DeviceId id) {
  return std::ranges::count(header.devices, id, &Device::id) > 0;
}

std::uint16_t find_or_add_device(TakeHeader& header, const Device& device) {
  const auto index =
      std::ranges::find(header.devices, device.id, &Device::id) - header.devices.begin();
  if (index == std::ssize(header.devices)) header.devices.push_back(device);
  return static_cast<std::uint16_t>(index);
}

DeviceId lowest_free_id(const TakeHeader& header, DeviceKind kind, const Place& place) {
  for (DeviceId id{kind, 1}; id.number <= kMaxDevicesOfAKind; ++id.number) {
    if (!lists_device(header, id)) return id;
  }
  throw Error(place, "more than " + std::to_string(kMaxDevicesOfAKind) + " devices of the kind \"" +
                         device_name({kind}) + "\", which is the limit");
}

}  // namespace retap::inline take
