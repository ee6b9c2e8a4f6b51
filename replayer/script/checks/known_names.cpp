#include "script/checks/known_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "support/names.hpp"
#include "trace/bindings_in_trace.hpp"
#include "trace/event.hpp"

namespace retap::inline script {
namespace {

constexpr std::array<std::string_view, 3> kDeviceChanges{".plug", ".unplug", ".battery_low"};

bool is_device_event(std::string_view name) {
  const std::size_t dot = name.find('.');
  return dot != std::string_view::npos && parse_device(name.substr(0, dot)) &&
         std::ranges::count(kDeviceChanges, name.substr(dot)) != 0;
}

std::optional<ControlRef> control_named_by(const EventPattern& event) {
  if (event.type.stage == EventStage::input) return event.input();
  return event.type.stage == EventStage::drop ? parse_control(event.name) : std::nullopt;
}

bool has_for_any_player(const std::set<std::string, std::less<>>& names, std::string_view name) {
  return names.contains(name) || names.contains(without_player(name));
}

std::string unknown_word(std::string_view kind, const std::string& word,
                         const std::set<std::string, std::less<>>& known) {
  return fmt::format("unknown {} {}{}", kind, quote(word),
                     did_you_mean(word, std::vector(known.begin(), known.end())));
}

}  // namespace

KnownNames::KnownNames(const ScriptTest& test)
    : game_(test.settings.game.kind), plays_take_(test.settings.restore.has_value()) {
  for (const TimedLine& line : test.lines) {
    plays_take_ |= std::holds_alternative<PlayStep>(line.step) ||
                   std::holds_alternative<PressStep>(line.step) ||
                   std::holds_alternative<PointStep>(line.step);
    if (const auto* step = std::get_if<InputStep>(&line.step)) {
      for (const Control part : step->control.parts) moved_.emplace(step->control.device, part);
    }
    if (const auto* command = std::get_if<Command>(&line.step)) {
      may_drop_controls_ = true;
      const bool gives_away = command->kind == CommandKind::assign && command->player != 1;
      if (const auto device = gives_away ? parse_device(command->name) : std::nullopt) {
        given_away_.insert(*device);
      }
    }
  }
  for (const Rate& rate : test.settings.rates) {
    may_drop_controls_ |= rate.sampler.value_or(test.settings.sampler) == Sampler::polled;
  }
  for (const std::string& name : test.settings.declared) declare(name);
  for (const Probe& probe : test.settings.game.probes) {
    if (probe.is_value()) {
      values_.insert(probe.name);
    } else {
      declare(probe.name);
    }
  }
  for (auto reason = static_cast<int>(DropReason::disabled);
       reason <= static_cast<int>(DropReason::lost); ++reason) {
    reasons_.emplace(reason_name(static_cast<DropReason>(reason)));
  }
  events_["device"].emplace("gap");
  if (!game_->exists()) return;
  events_["output"].insert({"rumble", "led"});
  if (game_->has_all_outputs) events_["output"].insert({"force", "speaker"});
}

void KnownNames::declare(std::string_view name) {
  const std::size_t colon = name.find(':');
  if (colon == std::string_view::npos || colon == 0 || colon + 1 == name.size()) {
    declared_words_.emplace(name);
  } else {
    EventPattern event = parse_event_pattern(name);
    events_[event.stage].insert(std::move(event.name));
  }
  if (colon == std::string_view::npos) values_.emplace(name);
}

void KnownNames::add(const TraceFrame& frame) {
  for (const TraceEvent& event : frame.events) {
    if (event.type.stage == EventStage::drop) reasons_.insert(event.detail);
    if (const auto control =
            event.type.stage == EventStage::rebind ? parse_control(event.detail) : std::nullopt) {
      bound_buttons_.push_back(*control);
    }
    Names& names = events_[event.stage];
    if (event.type.stage != EventStage::print) names.insert(event.name);
  }
  for (const TraceValue& value : frame.values) values_.insert(value.name);
}

void KnownNames::add(const RunSummary& summary) {
  if (std::exchange(has_summary_, true)) return;
  add_bindings(*summary.bindings);
  may_drop_controls_ |= !game_->exists() || !summary.bindings->bindings.empty();
  for (const std::string& name : summary.game.names) {
    declare(name);
    if (const std::size_t colon = name.find(':'); colon != std::string::npos) {
      listed_stages_.insert(name.substr(0, colon));
    } else {
      lists_values_ = true;
    }
  }
}

void KnownNames::add_bindings(const Bindings& bindings) {
  for (const Action& action : bindings.actions) {
    listed_stages_.emplace("action");
    for (const char* stage : {"drop", "rebind", "conflict"}) events_[stage].insert(action.name);
    if (action.type == ActionType::button) {
      events_["action"].insert({action.name, action.name + ".end", action.name + ".cancel"});
    } else {
      axis_actions_.insert(action.name);
    }
    for (std::string& name : axis_names(action)) values_.insert(std::move(name));
  }
  for (const Binding& binding : bindings.bindings) {
    const bool drives_axis = axis_actions_.contains(binding.actions.front());
    std::ranges::copy(buttons_of(binding, drives_axis), std::back_inserter(bound_buttons_));
  }
}

/// Why an event of this control does not come, whatever the test presses; empty if it can.
std::string KnownNames::why_never(const EventPattern& event, const ControlRef& control) const {
  const DeviceId device = control.device;
  if (devices_merge(device.kind) && device.number != 1 && !given_away_.contains(device)) {
    return fmt::format("{} merges into {}, unless it is assigned to another player",
                       device_name(device), device_name({device.kind}));
  }
  if (event.type.stage == EventStage::drop && !may_drop_controls_) {
    return "the game has no bindings, so retap refuses none of its presses";
  }
  const auto is_moved = [&](Control part) {
    return part != Control::none && moved_.contains({device, part});
  };
  const auto reads_it = [&](const ControlRef& bound) { return binding_covers(bound, control); };
  if (always_has_presses(control) || std::ranges::any_of(bound_buttons_, reads_it) ||
      (!plays_take_ && std::ranges::none_of(control.parts, is_moved))) {
    return {};
  }
  return control_name(control) +
         " has presses only where a binding reads it as a button, and none does";
}

bool KnownNames::knows(const EventPattern& event) const {
  if (!game_->exists() && is_game_stage(event.type.stage)) return false;
  const auto stage = events_.find(event.stage);
  // What is printed is text, not a name: it is enough that the game can print.
  if (event.type.stage == EventStage::print) return game_->prints || stage != events_.end();
  // A control's device says whose it is, so its events have no player.
  const std::string_view bare = without_player(event.name);
  if (bare != event.name && control_named_by({event.stage, std::string(bare)})) return false;
  if (stage != events_.end() && has_for_any_player(stage->second, event.name)) return true;
  if (const std::optional<ControlRef> control = control_named_by(event))
    return why_never(event, *control).empty();
  if (event.type.stage == EventStage::input) return false;
  if (event.type.stage == EventStage::device) return is_device_event(event.name);
  return !listed_stages_.contains(event.stage) && has_for_any_player(declared_words_, event.name);
}

std::vector<std::string> KnownNames::event_candidates() const {
  std::vector<std::string> candidates;
  for (const auto& [stage, names] : events_) {
    for (const std::string& name : names) candidates.push_back(fmt::format("{}:{}", stage, name));
  }
  return candidates;
}

UnknownName KnownNames::unknown(const EventPattern& event) const {
  const std::string name = event.stage + ":" + event.name;
  if (event.type.stage == EventStage::action && has_for_any_player(axis_actions_, event.name)) {
    return {fmt::format("unknown event {}: that action is an axis, so check it with \"value\"",
                        quote(name))};
  }
  if (const std::optional<ControlRef> control = control_named_by(event)) {
    return {fmt::format("{} can never occur: {}", quote(name), why_never(event, *control))};
  }
  if (!game_->exists() && is_game_stage(event.type.stage) && events_.contains(event.stage)) {
    return {fmt::format("{} can never occur: the test has no game", quote(name))};
  }
  std::vector<std::string> candidates = event_candidates();
  if (event.name.find('.') != std::string::npos) {
    for (const std::string& control : all_control_names()) {
      candidates.insert(candidates.end(),
                        {"input:" + control, "input:" + control + ".up", "drop:" + control});
    }
    for (const std::string_view change : kDeviceChanges) {
      candidates.push_back(fmt::format("device:pad{}", change));
    }
  }
  const bool needs_game =
      !game_->exists() && !events_.contains(event.stage) && !listed_stages_.contains(event.stage);
  return {fmt::format("unknown event {}{}{}", quote(name),
                      needs_game ? " (the test has no game)" : "", did_you_mean(name, candidates)),
          game_->exists() && !listed_stages_.contains(event.stage)};
}

bool KnownNames::knows_all(const Mentions& mentions) const {
  return std::ranges::all_of(mentions.events, [&](const auto& event) { return knows(event); }) &&
         knows_value(mentions.value) && knows_reason(mentions.reason);
}

bool KnownNames::knows_value(const std::string& name) const {
  return name.empty() || has_for_any_player(values_, name);
}

bool KnownNames::knows_reason(const std::string& reason) const {
  return reason.empty() || reasons_.contains(reason) || declared_words_.contains(reason);
}

std::optional<UnknownName> KnownNames::first_unknown(const Mentions& mentions) const {
  for (const EventPattern& event : mentions.events) {
    if (!knows(event)) return unknown(event);
  }
  const bool has_game = game_->exists();
  if (!knows_value(mentions.value)) {
    const bool is_button = knows({"action", mentions.value}) && listed_stages_.contains("action");
    return UnknownName{
        is_button ? fmt::format("unknown value {}: that action is a button, so check its event {}",
                                quote(mentions.value), quote("action:" + mentions.value))
                  : unknown_word("value", mentions.value, values_),
        has_game && !lists_values_};
  }
  if (!knows_reason(mentions.reason)) {
    return UnknownName{unknown_word("reason", mentions.reason, reasons_), has_game};
  }
  return std::nullopt;
}

}  // namespace retap::inline script
