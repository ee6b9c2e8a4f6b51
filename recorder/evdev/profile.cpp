#include "evdev/profile.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "evdev/kernel_codes.hpp"
#include "model/scale.hpp"

namespace retap::inline recorder {
namespace {

/// Such as `a:b0,`. Empty for a control that SDL's game controllers lack.
std::string profile_entry(Control control, const std::string& source) {
  if (control < Control::pad_a || control > Control::pad_righttrigger) return {};
  const std::string name = control_name({DeviceKind::pad}, control);
  return fmt::format("{}:{},", name.substr(name.find('.') + 1), source);
}

bool is_plain_mapping(const CodeMappings::value_type& entry) {
  const auto& [code, mapping] = entry;
  if (control_type(mapping.control) == ControlType::button) return mapping.span == AxisSpan{};
  if (is_trigger(mapping.control)) return code.type == kEvKey || mapping.span == kFromMin;
  return code.type == kEvAbs && mapping.span == AxisSpan{};
}

std::string profile_entries(const JoystickNumbers& numbers, const CodeMappings& mappings) {
  const auto mapping_of = [&](std::uint16_t type, int code) {
    const auto found = mappings.find({type, static_cast<std::uint16_t>(code)});
    return found != mappings.end() ? found->second : CodeMapping{};
  };
  std::string entries;
  for (std::size_t number = 0; number < numbers.buttons.size(); ++number) {
    entries += profile_entry(mapping_of(kEvKey, numbers.buttons[number]).control,
                             fmt::format("b{}", number));
  }
  for (std::size_t number = 0; number < numbers.axes.size(); ++number) {
    const CodeMapping axis = mapping_of(kEvAbs, numbers.axes[number]);
    if (control_type(axis.control) == ControlType::button) {
      entries += profile_entry(axis.control, fmt::format("+a{}", number));
      entries += profile_entry(axis.negative, fmt::format("-a{}", number));
    } else {
      // SDL's y is downwards, as the kernel's is.
      const bool is_y = axis.control == Control::pad_lefty || axis.control == Control::pad_righty;
      entries += profile_entry(axis.control,
                               fmt::format("a{}{}", number, axis.inverted != is_y ? "~" : ""));
    }
  }
  for (std::size_t number = 0; number < numbers.hats.size(); ++number) {
    const CodeMapping x = mapping_of(kEvAbs, numbers.hats[number]);
    const CodeMapping y = mapping_of(kEvAbs, numbers.hats[number] + 1);
    for (const auto& [control, mask] :
         {std::pair{y.negative, 1}, {x.control, 2}, {y.control, 4}, {x.negative, 8}}) {
      entries += profile_entry(control, fmt::format("h{}.{}", number, mask));
    }
  }
  return entries;
}

}  // namespace

std::string evdev_profile(const EvdevDescription& device, const EvdevLayout& layout) {
  const bool is_plain_pad = layout.kind == DeviceKind::pad && !are_motion_sensors(device) &&
                            layout.extra_mappings.empty() &&
                            std::ranges::all_of(layout.mappings, is_plain_mapping);
  if (device.partial || (layout.kind != DeviceKind::joy && !is_plain_pad)) return {};
  const JoystickNumbers numbers = joystick_numbers(device);
  return fmt::format("axes:{},buttons:{},hats:{},{}", numbers.axes.size(), numbers.buttons.size(),
                     numbers.hats.size(), profile_entries(numbers, layout.mappings));
}

}  // namespace retap::inline recorder
