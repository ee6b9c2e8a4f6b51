#include <fmt/core.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "commands/subcommands.hpp"
#include "live/evdev_source.hpp"
#include "support/live_line.hpp"
#include "support/source_flags.hpp"
#include "text/words.hpp"

namespace retap {
namespace {

struct DevicesArguments {
  std::string source = "sdl";
  bool json = false;
};

/// As bindings pin it.
std::string vendor_and_product(const Device& device) {
  return fmt::format("{:04x}:{:04x}", device.vendor, device.product);
}

void print_devices_as_json(const std::string& source, const std::vector<ListedDevice>& devices) {
  auto list = nlohmann::ordered_json::array();
  for (const auto& [device, path, note] : devices) {
    list.push_back({{"device", device_name(device.id)},
                    {"kind", device_name({device.id.kind})},
                    {"name", device.name},
                    {"id", vendor_and_product(device)},
                    {"path", path},
                    {"note", note}});
  }
  const nlohmann::ordered_json report{{"source", source}, {"devices", list}};
  fmt::print("{}\n", report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

void print_devices(const std::vector<ListedDevice>& devices) {
  if (devices.empty()) fmt::print("no devices found\n");
  for (const auto& [device, path, note] : devices) {
    std::string line = fmt::format("{:<8} {}  {}", device_name(device.id),
                                   vendor_and_product(device), quote(device.name));
    if (!path.empty()) line += "  " + path;
    if (!note.empty()) line += "  (" + note + ")";
    fmt::print("{}\n", printable(line));
  }
}

CommandBody declare_devices(Flags& flags) {
  const auto arguments = std::make_shared<DevicesArguments>();
  flags.option("--source", "SOURCE", arguments->source, kSourceHelp);
  flags.flag("--json", arguments->json, "Print JSON");
  return [arguments](const Invocation&) {
    const auto list = is_evdev(arguments->source) ? list_evdev_devices : list_sdl_devices;
    const std::vector<ListedDevice> devices = list(LiveLine().teller());
    if (arguments->json) {
      print_devices_as_json(arguments->source, devices);
    } else {
      print_devices(devices);
    }
    return kFine;
  };
}

}  // namespace

Subcommand devices_command() {
  return {"devices", "List the devices that can be recorded", "retap devices", declare_devices};
}

}  // namespace retap
