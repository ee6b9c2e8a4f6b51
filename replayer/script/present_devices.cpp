#include "script/present_devices.hpp"

#include <map>
#include <set>
#include <utility>

#include "script/action_gestures.hpp"

namespace retap::inline script {
namespace {

std::optional<DeviceId> device_of(const TimedLine& line) {
  if (const auto* step = std::get_if<InputStep>(&line.step)) {
    if (step->verb != InputVerb::blur && step->verb != InputVerb::focus)
      return step->control.device;
  }
  if (const auto* press = std::get_if<PressStep>(&line.step)) {
    if (const auto* control = std::get_if<ControlRef>(&press->target)) return control->device;
    if (std::holds_alternative<TypedText>(press->target)) return DeviceId{DeviceKind::key};
  }
  const auto* command = std::get_if<Command>(&line.step);
  if (command == nullptr || command->kind != CommandKind::assign) return std::nullopt;
  return parse_device(command->name);
}

/// Lines that hang on a wait or a frame count as later than the rest. Those of waits keep their
/// order in the file.
bool is_earlier(const Moment& one, const Moment& other) {
  if (one.anchor == other.anchor) return one.offset < other.offset;
  if (one.anchor.frame && other.anchor.frame) return one.anchor.frame < other.anchor.frame;
  return one.anchor.empty();
}

/// A device may be assigned before it is plugged, so an assignment counts only by itself.
bool mentions_first(const TimedLine& line, const TimedLine& first) {
  const bool is_command = std::holds_alternative<Command>(line.step);
  if (is_command != std::holds_alternative<Command>(first.step)) return !is_command;
  return is_earlier(line.at, first.at);
}

/// Those that actions and pixels may need, though no line names them.
std::set<DeviceId> implied_devices(const ScriptTest& test, const Bindings& bindings) {
  std::set<DeviceId> devices;
  std::set<std::pair<std::string, int>> actions;
  for (const TimedLine& line : test.lines) {
    const auto* press = std::get_if<PressStep>(&line.step);
    if (std::holds_alternative<PointStep>(line.step) || (press != nullptr && press->pixel))
      devices.insert(
          {test.settings.game.kind->has_pictures ? DeviceKind::pointer : DeviceKind::mouse});
    const auto* action = press != nullptr ? std::get_if<ActionName>(&press->target) : nullptr;
    if (action == nullptr || !actions.emplace(action->name, action->player).second) continue;
    for (const DeviceId device :
         blame(line.source.place, [&] { return devices_of(*action, bindings); }))
      devices.insert(device);
  }
  for (const TimedLine& line : test.lines) {
    const auto* command = actions.empty() ? nullptr : std::get_if<Command>(&line.step);
    if (command == nullptr || command->kind != CommandKind::rebind) continue;
    if (const std::optional<ControlRef> to = parse_control(command->to))
      devices.insert(usual_device(to->device, command->player));
  }
  return devices;
}

}  // namespace

std::vector<DeviceId> present_devices(const ScriptTest& test, const Bindings& bindings) {
  std::map<DeviceId, const TimedLine*> first_mentions;
  for (const TimedLine& line : test.lines) {
    if (const std::optional<DeviceId> device = device_of(line)) {
      const TimedLine*& first = first_mentions[*device];
      if (first == nullptr || mentions_first(line, *first)) first = &line;
    }
  }
  for (const DeviceId device : implied_devices(test, bindings)) first_mentions.try_emplace(device);
  std::set<DeviceId> present;
  for (const auto& [device, line] : first_mentions) {
    const auto* step = line != nullptr ? std::get_if<InputStep>(&line->step) : nullptr;
    if (step != nullptr && step->verb == InputVerb::plug) continue;
    present.insert(device);
    for (DeviceId lower{}; device.kind == DeviceKind::pad && lower < device; ++lower.number) {
      if (!first_mentions.contains(lower)) present.insert(lower);
    }
  }
  return {present.begin(), present.end()};
}

}  // namespace retap::inline script
