#include "export/kernel_device.hpp"

#include <algorithm>

#include "evdev/kernel_codes.hpp"
#include "evdev/layout.hpp"
#include "evdev/translator.hpp"
#include "model/scale.hpp"

namespace retap {
namespace {

EvdevCode stored_code(const Channel& channel) {
  constexpr std::array<std::uint16_t, 3> kTypes{kEvKey, kEvAbs, kEvRel};
  return {kTypes[static_cast<std::size_t>(channel.type)], static_cast<std::uint16_t>(channel.code)};
}

void add_code(EvdevDescription& device, EvdevCode code, const Channel& range) {
  if (code.type == kEvKey) device.keys.insert(code.code);
  if (code.type == kEvRel) device.relative.insert(code.code);
  if (code.type == kEvAbs) {
    device.absolute.insert({code.code, {.min = range.min, .max = range.max, .value = range.rest}});
  }
}

void add_control(EvdevDescription& device, Control control) {
  if (const std::optional<EvdevTarget> target = conventional_target(control)) {
    add_code(device, target->code, conventional_axis(control, *target));
  }
}

void add_controls(EvdevDescription& device, Control first, Control last) {
  for (Control control = first; control <= last; control = nth(control, 1)) {
    add_control(device, control);
  }
}

/// A joystick's controls go by their place among their kind, so those before one must exist.
void add_with_forerunners(EvdevDescription& device, Control control) {
  Control first = control;
  for (const Control start :
       {Control::first_joy_button, Control::first_joy_axis, Control::first_joy_hat}) {
    if (device_kind(control) == DeviceKind::joy && control >= start) first = start;
  }
  add_controls(device, first, control);
}

bool reads_alike(const EvdevDescription& device, const std::vector<Channel>& channels) {
  const EvdevLayout layout = find_layout(device);
  return std::ranges::all_of(channels, [&](const Channel& channel) {
    const std::optional<EvdevCode> code = own_code(channel);
    if (!code || channel.control == Control::none) return true;
    const auto [first, last] = layout.extra_mappings.equal_range(*code);
    if (std::any_of(first, last,
                    [&](const auto& entry) { return entry.second.control == channel.control; })) {
      return true;
    }
    const auto found = layout.mappings.find(*code);
    const Control control =
        found == layout.mappings.end() ? desktop_control(*code) : found->second.control;
    // An extra button has no usual code, so its own is the best that it can get.
    return control == channel.control ||
           std::min(control, channel.control) >= Control::first_pad_extra;
  });
}

}  // namespace

KernelDevice as_kernel_device(const TakeHeader& header, std::uint16_t device) {
  const Device& own = header.devices[device];
  std::vector<Channel> channels = header.channels;
  std::erase_if(channels, [&](const Channel& channel) { return channel.device != device; });
  const std::string name = own.name.empty() ? "retap " + device_name(own.id) : own.name;
  const bool is_pad = own.id.kind == DeviceKind::pad;

  EvdevDescription description{name, own.bus, own.vendor, own.product, own.version};
  for (const Channel& channel : channels) {
    if (const std::optional<EvdevCode> code = own_code(channel))
      add_code(description, *code, channel);
  }
  // A take has only the buttons that were used, and mappings count all that a pad has.
  if (is_pad) add_controls(description, Control::pad_a, Control::pad_rightshoulder);
  const bool from_evdev = std::ranges::all_of(channels, [](const Channel& channel) {
    return channel.label == evdev_name(stored_code(channel));
  });
  if (from_evdev && (!is_pad || reads_alike(description, channels))) return {description, true};

  // Without its ids, no reader takes the pad for one whose codes are laid out otherwise.
  description = {name, kBusVirtual};
  if (is_pad) add_controls(description, Control::pad_a, Control::pad_righttrigger);
  for (const Channel& channel : channels) {
    add_with_forerunners(description, channel.control);
    add_with_forerunners(description, channel.negative);
  }
  return {description, false};
}

std::optional<EvdevCode> own_code(const Channel& channel) {
  constexpr std::array<std::uint16_t, 3> kHighest{kKeyMax, kAbsMax, kRelMax};
  const EvdevCode code = stored_code(channel);
  if ((channel.code & kJoinedSensorCode) != 0 ||
      code.code > kHighest[static_cast<std::size_t>(channel.type)]) {
    return std::nullopt;
  }
  return code;
}

std::optional<EvdevTarget> conventional_target(Control control) {
  const bool is_dot = control >= Control::pointer_dot1x && control <= Control::pointer_dot2y;
  if (control == Control::none || is_sensor(control) || is_dot) return std::nullopt;
  return evdev_target(control);
}

Channel conventional_axis(Control control, const EvdevTarget& target) {
  if (control_type(control) == ControlType::button) return {.min = -1};
  return {.type = target.code.type == kEvRel ? ChannelType::relative : ChannelType::absolute,
          .min = is_trigger(control) ? 0 : -32768,
          .max = 32767,
          .inverted = target.sign < 0};
}

}  // namespace retap
