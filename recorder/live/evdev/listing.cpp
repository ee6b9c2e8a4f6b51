#include <map>

#include "evdev/layout.hpp"
#include "live/evdev/privacy.hpp"
#include "live/evdev_source.hpp"

namespace retap {

std::vector<ListedDevice> list_evdev_devices(const Tell& tell) {
  NodeFinder finder;
  const Nodes nodes = finder.open_new();
  if (const std::string denied = finder.explain_denied(); !denied.empty()) tell(denied);

  std::vector<ListedDevice> listed;
  std::map<DeviceKind, std::uint8_t> counts;
  for (const auto& node : nodes) {
    const EvdevDescription& description = node->description();
    const bool sensors = are_motion_sensors(description);
    const DeviceKind kind = find_layout(description).kind;
    ListedDevice entry{{{kind},
                        description.name,
                        description.bus,
                        description.vendor,
                        description.product,
                        description.version},
                       node->path()};
    std::size_t pad = 0;
    while (pad < listed.size() &&
           (listed[pad].device.id.kind != DeviceKind::pad || !nodes[pad]->is_sibling(*node))) {
      ++pad;
    }
    if (sensors && pad < listed.size()) {
      entry.device.id = listed[pad].device.id;
      entry.note = "motion sensors, recorded with their pad";
    } else {
      entry.device.id.number = ++counts[kind];
      if (sensors || needs_naming(kind)) entry.note = "recorded only if --device names it";
    }
    listed.push_back(entry);
  }
  return listed;
}

}  // namespace retap
