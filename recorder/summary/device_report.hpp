#pragma once

#include <string>
#include <vector>

#include "live/live_source.hpp"

namespace retap {

std::string format_devices(const std::vector<ListedDevice>& devices);
std::string format_devices_json(const std::string& source,
                                const std::vector<ListedDevice>& devices);

}  // namespace retap
