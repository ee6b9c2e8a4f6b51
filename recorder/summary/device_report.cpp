#include "summary/device_report.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/quoting.hpp"
#include "export/take_json.hpp"

namespace retap {
namespace {

/// As bindings pin it.
std::string vendor_and_product(const Device& device) {
  return fmt::format("{:04x}:{:04x}", device.vendor, device.product);
}

}  // namespace

std::string format_devices(const std::vector<ListedDevice>& devices) {
  if (devices.empty()) return "no devices found\n";
  std::string lines;
  for (const auto& [device, path, note] : devices) {
    std::string line = fmt::format("{:<8} {}  {}", device_name(device.id),
                                   vendor_and_product(device), quote(device.name));
    if (!path.empty()) line += "  " + path;
    if (!note.empty()) line += "  (" + note + ")";
    lines += printable(line) + '\n';
  }
  return lines;
}

std::string format_devices_json(const std::string& source,
                                const std::vector<ListedDevice>& devices) {
  auto list = nlohmann::ordered_json::array();
  for (const auto& [device, path, note] : devices) {
    list.push_back({{"device", device_name(device.id)},
                    {"kind", device_name({device.id.kind})},
                    {"name", device.name},
                    {"id", vendor_and_product(device)},
                    {"path", path},
                    {"note", note}});
  }
  return ascii_json({{"source", source}, {"devices", list}}) + '\n';
}

}  // namespace retap
