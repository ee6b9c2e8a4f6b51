#include "script/event_pattern.hpp"

#include <fmt/core.h>

#include "base/quoting.hpp"
#include "retap/error.hpp"
#include "support/names.hpp"

namespace retap::inline script {
namespace {

std::string canonical_input(std::string_view name) {
  const EventType type = event_type("input", name);
  if (type.control.count == 0) return std::string(name);
  return control_name(type.control) + (type.edge == EventEdge::ends ? ".up" : "");
}

/// The player goes last, also where it was written `jump@2.end`.
std::string canonical_action(std::string_view name) {
  const std::size_t at = name.rfind('@');
  const std::size_t dot = name.find('.', at);
  if (dot == std::string_view::npos) return canonical_value_name(name);
  return canonical_value_name(
      fmt::format("{}{}{}", name.substr(0, at), name.substr(dot), name.substr(at, dot - at)));
}

std::string canonical_device(std::string_view name) {
  const std::size_t dot = name.find('.');
  const std::optional<DeviceId> device = parse_device(name.substr(0, dot));
  if (!device || dot == std::string_view::npos) return std::string(name);
  return device_name(*device) + lower_case(name.substr(dot));
}

}  // namespace

EventPattern parse_event_pattern(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon == 0 || colon == std::string_view::npos || colon + 1 == text.size()) {
    throw Error(fmt::format(
        "{} is no event; write its stage and its name, as in action:jump or input:pad.a",
        quote(text)));
  }
  const std::string stage = lower_case(text.substr(0, colon));
  const std::string_view name = text.substr(colon + 1);
  switch (event_type(stage, "").stage) {
    case EventStage::input:
      return {stage, canonical_input(name)};
    case EventStage::device:
      return {stage, canonical_device(name)};
    case EventStage::action:
      return {stage, canonical_action(name)};
    case EventStage::drop:
      return {stage, parse_control(name) ? canonical_input(name) : canonical_value_name(name)};
    case EventStage::output:
      return {stage, canonical_value_name(name)};
    case EventStage::print:
      return {stage, std::string(name)};
    default:
      return {std::string(text.substr(0, colon)), std::string(name)};
  }
}

std::string format_event_pattern(const EventPattern& pattern) {
  return quote_if_needed(pattern.stage) + ":" + quote_if_needed(pattern.name);
}

std::string canonical_value_name(std::string_view name) {
  return std::string(name.ends_with("@1") ? without_player(name) : name);
}

}  // namespace retap::inline script
