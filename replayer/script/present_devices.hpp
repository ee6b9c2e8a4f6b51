#pragma once

#include <vector>

#include "script/script.hpp"

namespace retap {

/// The devices that are there from the start, lowest number first: each whose first mention is no
/// `plug`, and the unmentioned pads below such a pad, so that `pad2` alone is player 2's.
std::vector<DeviceId> present_devices(const std::vector<TimedLine>& lines);

}  // namespace retap
