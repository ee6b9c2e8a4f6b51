#include "html/raw_axes.hpp"

#include <algorithm>
#include <set>

#include "base/json.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

/// The values that the first axis action bound to `control` gives; none if there is no such action.
std::vector<std::string> filtered_names(const ControlRef& control, const Bindings& bindings,
                                        const Curves& filtered) {
  for (const Binding& binding : bindings.bindings) {
    const auto* direct = std::get_if<Direct>(&binding.source);
    if (direct == nullptr || direct->control.parts != control.parts || direct->control.sector) {
      continue;
    }
    // A second pad is the second player's, if there is one.
    for (const int player : {int{control.device.number}, 1}) {
      std::vector<std::string> names;
      for (int part = 0; part < control.count; ++part) {
        const std::string suffix = control.count == 1 ? "" : std::string{'.', "xyzw"[part]};
        names.push_back(with_player(binding.actions.front() + suffix, player));
      }
      if (filtered.has(names.front())) return names;
    }
  }
  return {};
}

}  // namespace

void RawAxes::add(const Sample& sample) {
  if (sample.kind != SampleKind::value) return;
  const ControlType type = control_type(sample.control);
  if (type == ControlType::button) return;
  const bool relative = type == ControlType::relative;
  Axis& axis = axes_[{sample.device, sample.control}];
  if (axis.name.empty()) {
    axis.name = control_name(sample.device, sample.control) + (relative ? " (sum)" : "");
    curves_.add(axis.name, Micros{0}, 0);
  }
  axis.position = (relative ? axis.position : 0) + sample.value.to_double();
  curves_.add(axis.name, sample.time, axis.position);
}

bool RawAxes::has_moved(const ControlRef& control) const {
  return std::ranges::any_of(control.parts, [&](Control part) {
    return axes_.contains({control.device, part}) && control_type(part) == ControlType::absolute;
  });
}

Json RawAxes::pairs(const Bindings& bindings, const Curves& filtered) const {
  std::vector<ControlRef> controls{*parse_control("pad.lstick"), *parse_control("pad.rstick")};
  for (const Binding& binding : bindings.bindings) {
    const auto* direct = std::get_if<Direct>(&binding.source);
    if (direct != nullptr && !direct->control.sector) controls.push_back(direct->control);
  }
  std::set<DeviceId> devices;
  for (const auto& [key, axis] : axes_) devices.insert(key.first);

  Json list = Json::array();
  std::set<std::string> listed;
  for (const DeviceId device : devices) {
    for (ControlRef control : controls) {
      control.device = device;
      if (!has_moved(control) || !listed.insert(control_name(control)).second) continue;
      std::vector<std::string> raw(control.count);
      for (int part = 0; part < control.count; ++part) {
        raw[part] = control_name(device, control.parts[part]);
      }
      list.push_back({{"name", control_name(control)},
                      {"raw", raw},
                      {"filtered", filtered_names(control, bindings, filtered)}});
    }
  }
  return list;
}

}  // namespace retap
