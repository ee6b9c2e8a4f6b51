#include "script/present_devices.hpp"

#include <map>
#include <set>

namespace retap {
namespace {

std::optional<DeviceId> device_of(const TimedLine& line) {
  if (const auto* step = std::get_if<InputStep>(&line.step)) {
    if (step->verb != InputVerb::blur && step->verb != InputVerb::focus)
      return step->control.device;
  }
  const auto* command = std::get_if<Command>(&line.step);
  if (command == nullptr || command->kind != CommandKind::assign) return std::nullopt;
  return parse_device(command->name);
}

/// Lines that hang on a wait count as later than the rest, and keep their order in the file.
bool is_earlier(const Moment& one, const Moment& other) {
  return one.anchor == other.anchor ? one.offset < other.offset : one.anchor.empty();
}

/// A device may be assigned before it is plugged, so an assignment counts only by itself.
bool mentions_first(const TimedLine& line, const TimedLine& first) {
  const bool is_step = std::holds_alternative<InputStep>(line.step);
  if (is_step != std::holds_alternative<InputStep>(first.step)) return is_step;
  return is_earlier(line.at, first.at);
}

}  // namespace

std::vector<DeviceId> present_devices(const std::vector<TimedLine>& lines) {
  std::map<DeviceId, const TimedLine*> first_mentions;
  for (const TimedLine& line : lines) {
    if (const std::optional<DeviceId> device = device_of(line)) {
      const TimedLine*& first = first_mentions[*device];
      if (first == nullptr || mentions_first(line, *first)) first = &line;
    }
  }
  std::set<DeviceId> present;
  for (const auto& [device, line] : first_mentions) {
    const auto* step = std::get_if<InputStep>(&line->step);
    if (step != nullptr && step->verb == InputVerb::plug) continue;
    present.insert(device);
    for (DeviceId lower{}; device.kind == DeviceKind::pad && lower < device; ++lower.number) {
      if (!first_mentions.contains(lower)) present.insert(lower);
    }
  }
  return {present.begin(), present.end()};
}

}  // namespace retap
