#include "model/validate.hpp"

#include <fmt/core.h>

#include <set>

#include "retap/error.hpp"

namespace retap {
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

void validate(const TakeHeader& header, const Record& record) {
  if (record.kind > RecordKind::state) throw Error("a record's kind is unknown");
  if (record.time < Micros{0} || record.time >= kNever) throw Error("a time is out of range");
  if (record.late < Micros{0} || record.late > record.time) {
    throw Error("a record is late by more than its time");
  }
  if (names_channel(record.kind) && record.index >= header.channels.size()) {
    throw Error("a record's channel is not declared");
  }
  if (names_device(record.kind) && record.index >= header.devices.size()) {
    throw Error("a record's device is not declared");
  }
  if (record.kind == RecordKind::battery && (record.value < 0 || record.value > 100)) {
    throw Error("a battery's charge is not from 0 to 100");
  }
}

}  // namespace retap
