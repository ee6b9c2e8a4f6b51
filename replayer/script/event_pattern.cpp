#include "script/event_pattern.hpp"

#include <fmt/core.h>

#include "base/quoting.hpp"
#include "retap/error.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

constexpr std::string_view kReleaseSuffix = ".up";

std::string canonical_input(std::string_view name) {
  const std::optional<ControlRef> control = control_of_input(name);
  if (!control) return std::string(name);
  return control_name(*control) + std::string(parse_control(name) ? "" : kReleaseSuffix);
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
  if (stage == "input") return {stage, canonical_input(name)};
  if (stage == "device") return {stage, canonical_device(name)};
  if (stage == "action") return {stage, canonical_action(name)};
  if (stage == "drop" && parse_control(name)) return {stage, canonical_input(name)};
  if (stage == "drop" || stage == "output") return {stage, canonical_value_name(name)};
  return {stage == kPrintStage ? stage : std::string(text.substr(0, colon)), std::string(name)};
}

std::string format_event_pattern(const EventPattern& pattern) {
  return quote_if_needed(pattern.stage) + ":" + quote_if_needed(pattern.name);
}

std::string canonical_value_name(std::string_view name) {
  return std::string(name.ends_with("@1") ? without_player(name) : name);
}

std::string_view without_player(std::string_view name) {
  static_assert(kMaxPlayers < 10, "a player is one digit");
  const bool has_player = name.size() > 2 && name[name.size() - 2] == '@' && name.back() >= '1' &&
                          name.back() <= '0' + kMaxPlayers;
  return has_player ? name.substr(0, name.size() - 2) : name;
}

std::optional<ControlRef> control_of_input(std::string_view name) {
  // `key.up` is a key, and `key.up.up` its release.
  if (const std::optional<ControlRef> pressed = parse_control(name)) return pressed;
  if (!lower_case(name).ends_with(kReleaseSuffix)) return std::nullopt;
  return parse_control(name.substr(0, name.size() - kReleaseSuffix.size()));
}

}  // namespace retap
