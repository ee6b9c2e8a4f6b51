#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "model/take_header.hpp"

namespace retap {

nlohmann::ordered_json json_of(const Device& device);
nlohmann::ordered_json json_of(const PlayInfo& play);  ///< without the bindings

/// On one line, in ASCII, whatever bytes its strings hold.
std::string ascii_json(const nlohmann::ordered_json& json);

}  // namespace retap
