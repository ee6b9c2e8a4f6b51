#include "evdev/fingers.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "evdev/kernel_codes.hpp"

namespace retap::inline recorder {
namespace {

/// Times the finger's number, it keeps a channel's code unique within its device.
constexpr std::uint32_t kFingerCode = 1 << 24;

/// A pad's touchpad has a node of its own, with the pad's ids.
std::optional<std::uint16_t> find_pad_of_touchpad(const TakeHeader& header,
                                                  const EvdevDescription& touchpad) {
  if (touchpad.vendor == 0 || !touchpad.absolute.contains(kAbsMtPositionX)) return std::nullopt;
  for (std::size_t index = 0; index < header.devices.size(); ++index) {
    const Device& pad = header.devices[index];
    const auto is_its_finger = [index](const Channel& channel) {
      return channel.device == index && is_finger(channel.control);
    };
    if (pad.id.kind == DeviceKind::pad && pad.vendor == touchpad.vendor &&
        pad.product == touchpad.product && std::ranges::none_of(header.channels, is_its_finger)) {
      return static_cast<std::uint16_t>(index);
    }
  }
  return std::nullopt;
}

}  // namespace

bool repeats_touch(const Channel& channel) {
  return is_finger(channel.control) && channel.code >= kFingerCode;
}

std::optional<FingerChannels> FingerChannels::open(TakeHeader& header, std::uint16_t device,
                                                   const EvdevDescription& description,
                                                   const EvdevLayout& layout) {
  const std::uint16_t x = description.absolute.contains(kAbsMtPositionX) ? kAbsMtPositionX : kAbsX;
  if (layout.kind != DeviceKind::pointer || description.keys.contains(kBtnToolPen) ||
      !description.absolute.contains(x) || !description.absolute.contains(x + 1)) {
    return std::nullopt;
  }
  const bool is_screen = layout.mappings.contains({kEvKey, kBtnTouch});
  const auto owner = is_screen ? device : find_pad_of_touchpad(header, description);
  if (!owner) return std::nullopt;

  FingerChannels fingers;
  fingers.most_ = is_screen ? kFingers : kPadFingers;
  for (std::uint16_t axis = 0; axis < 2; ++axis) {
    const EvdevCode code{kEvAbs, static_cast<std::uint16_t>(x + axis)};
    const EvdevAxis& range = description.absolute.at(code.code);
    const auto [min, max] = std::minmax(range.min, range.max);
    fingers.first_.at(axis) = {
        .device = *owner,
        .type = ChannelType::absolute,
        .code = code.code,
        .label = evdev_name(code),
        .control =
            nth(is_screen ? Control::first_finger_axis : Control::first_pad_finger_axis, axis),
        .min = min,
        .centre = std::midpoint(max, min),
        .max = max,
        .inverted = axis == 1,
        .rest = std::midpoint(max, min)};
  }
  fingers.first_[2] = {.device = *owner,
                       .code = kBtnTouch,
                       .label = evdev_name({kEvKey, kBtnTouch}),
                       .control = is_screen ? Control::first_finger : Control::first_pad_finger};
  fingers.add_finger(header);
  return fingers;
}

void FingerChannels::add_finger(TakeHeader& header) {
  const int number = static_cast<int>(fingers_.size());
  fingers_.push_back({static_cast<std::uint32_t>(header.channels.size())});
  for (Channel channel : first_) {
    channel.code += kFingerCode * (number + 1);
    channel.control =
        nth(channel.control, channel.type == ChannelType::button ? number : 2 * number);
    header.channels.push_back(std::move(channel));
  }
}

/// Null if all are taken.
FingerChannels::Finger* FingerChannels::finger_for(TakeHeader& header, const Contact& contact) {
  auto found = std::ranges::find_if(fingers_, [&](const Finger& finger) {
    return finger.contact && finger.contact->id == contact.id;
  });
  if (found == fingers_.end())
    found = std::ranges::find_if(fingers_, [](const Finger& finger) { return !finger.contact; });
  if (found != fingers_.end()) return &*found;
  if (fingers_.size() == most_) return nullptr;
  add_finger(header);
  return &fingers_.back();
}

void FingerChannels::report(TakeHeader& header, const std::vector<Contact>& contacts, Micros time,
                            std::vector<Record>& records) {
  for (Finger& finger : fingers_) {
    if (finger.contact && std::ranges::count(contacts, finger.contact->id, &Contact::id) == 0) {
      finger.contact.reset();
      records.push_back({.time = time, .index = finger.x_channel + 2});
    }
  }
  for (const Contact& contact : contacts) {
    Finger* finger = finger_for(header, contact);
    if (finger == nullptr) continue;
    const std::optional<Contact> before = std::exchange(finger->contact, contact);
    for (std::uint32_t axis = 0; axis < 2; ++axis) {
      const std::optional<std::int32_t> place = contact.place.at(axis);
      if (place && (!before || place != before->place.at(axis))) {
        records.push_back({.time = time, .index = finger->x_channel + axis, .value = *place});
      }
    }
    if (!before) records.push_back({.time = time, .index = finger->x_channel + 2, .value = 1});
  }
}

void FingerChannels::forget() {
  for (Finger& finger : fingers_) finger.contact.reset();
}

}  // namespace retap::inline recorder
