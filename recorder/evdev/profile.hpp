#pragma once

#include <string>

#include "evdev/layout.hpp"

namespace retap::inline recorder {

/// For `Device::profile`: how SDL numbers the controls of this pad or joystick. Empty for another
/// device, one that is only partly known, and a pad whose controls share an axis.
std::string evdev_profile(const EvdevDescription& device, const EvdevLayout& layout);

}  // namespace retap::inline recorder
