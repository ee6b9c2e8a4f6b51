#include "export/take_json.hpp"

#include <nlohmann/json.hpp>

namespace retap {

nlohmann::ordered_json json_of(const Device& device) {
  return {{"device", device_name(device.id)},
          {"name", device.name},
          {"bus", device.bus},
          {"vendor", device.vendor},
          {"product", device.product},
          {"version", device.version},
          {"there_from_start", device.there_from_start}};
}

nlohmann::ordered_json json_of(const PlayInfo& play) {
  return {{"game", play.game},
          {"build", play.build},
          {"seed", play.seed},
          {"date", play.date},
          {"settings", play.settings}};
}

std::string ascii_json(const nlohmann::ordered_json& json) {
  return json.dump(-1, ' ', true, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace retap
