#pragma once

#include <vector>

#include "script/script.hpp"

namespace retap::inline script {

/// The devices that are there from the start, lowest number first: each whose first mention is no
/// `plug`, and the unmentioned pads below such a pad, so that `pad2` alone is player 2's. Throws
/// `Error` for a line that presses an action to which nothing is bound.
std::vector<DeviceId> present_devices(const ScriptTest& test, const Bindings& bindings);

}  // namespace retap::inline script
