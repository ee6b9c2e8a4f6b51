#pragma once

#include <nlohmann/json_fwd.hpp>

#include "health/health.hpp"

namespace retap {

/// A line for each finding, with no line ends.
std::vector<std::string> health_lines(const DeviceHealth& health);

/// What could not be measured is null.
nlohmann::ordered_json health_json(const DeviceHealth& health);

}  // namespace retap
