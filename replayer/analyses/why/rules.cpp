#include "analyses/why/rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "layout/layout.hpp"
#include "trace/bindings_in_trace.hpp"
#include "trace/format.hpp"

namespace retap::inline analyses {
namespace {

/// The rule of a gesture that a press of the wrong time or length misses.
struct RuleOf {
  MissKind kind;

  [[nodiscard]] bool is_mistimed() const { return kind <= MissKind::too_late; }

  std::string operator()(const auto& /*source*/) const { return {}; }
  std::string operator()(const Hold& hold) const {
    return is_mistimed() ? "" : fmt::format("the hold of {}", format_time(hold.duration));
  }
  std::string operator()(const Tap& tap) const {
    return is_mistimed() ? "" : fmt::format("a tap of under {}", format_time(tap.shorter_than));
  }
  std::string operator()(const Taps& taps) const {
    return is_mistimed() ? fmt::format("the taps' {} gap", format_time(taps.gap)) : "";
  }
  std::string operator()(const Chord& chord) const {
    return is_mistimed() ? fmt::format("the chord's {} window", format_time(chord.within))
                         : "the chord";
  }
  std::string operator()(const Sequence& /*sequence*/) const { return "the sequence"; }
};

/// Whether it is one of the binding's own controls, and no modifier.
bool is_bound_to(const Binding& binding, const ControlRef& pressed) {
  Source source = binding.source;
  return std::ranges::any_of(controls_of(source),
                             [&](const ControlRef* own) { return binding_covers(*own, pressed); });
}

/// The latest press or release of the control before this event, if there is one.
const IndexedEvent* last_edge(const Outcomes& run, const ControlRef& control,
                              const TraceEvent& before) {
  const IndexedEvent* last = nullptr;
  for (const IndexedEvent& event : run.events) {
    if (event.id >= before.id) break;
    const DeviceId device = event.type.control.device;
    const DeviceId pressed = before.type.control.device;
    // Another pad is another player's.
    const bool is_same_player =
        device.kind != pressed.kind || device == pressed || control.device.number != 1;
    if (event.type.stage == EventStage::input && binding_covers(control, event.type.control) &&
        is_same_player) {
      last = &event;
    }
  }
  return last;
}

std::string bounce_words(const Outcomes& run, const Binding& binding, const TraceEvent& press) {
  const IndexedEvent* release = last_edge(run, press.type.control, press);
  if (release == nullptr || is_press(*release) || press.time - release->time >= binding.debounce)
    return {};
  return fmt::format("{} at {} came {} after its release, so the debounce of {} made it a bounce",
                     press.name, format_clock(press.time), format_time(press.time - release->time),
                     format_time(binding.debounce));
}

std::string rule_of_binding(const Outcomes& run, const Binding& binding, const NearMiss& miss) {
  if (std::string rule = std::visit(RuleOf{miss.kind}, binding.source); !rule.empty()) return rule;
  if (!binding.modifiers.empty()) return "its modifiers";
  return bounce_words(run, binding, miss.press).empty() ? "" : "the debounce";
}

}  // namespace

Rules::Rules(const Outcomes& run, const EventPattern& event) : run_(run) {
  input_ = event.input();
  std::set<std::string> actions;
  if (event.type.stage == EventStage::action || event.type.stage == EventStage::drop)
    actions.emplace(action_named_in(event.name));
  for (const IndexedEvent& occurrence : run.events) {
    if (!event.matches(occurrence)) continue;
    for (const TraceEvent& cause : run.events.causes_of(occurrence)) {
      if (cause.type.stage == EventStage::action) actions.emplace(action_named_in(cause.name));
    }
    if (const IndexedEvent* press = run.events.find(occurrence.press)) {
      controls_.insert(press->type.control.parts);
    }
  }
  for (const Binding& binding : run.summary.bindings->bindings) {
    const auto is_wanted = [&](const std::string& action) {
      // A game's event that never came may still be named after its action: `state:jumping`.
      return actions.empty() ? event.name.starts_with(action) : actions.contains(action);
    };
    if (std::ranges::none_of(binding.actions, is_wanted)) continue;
    bindings_.push_back(&binding);
    for (const ControlRef& control : buttons_of(*run.summary.bindings, binding)) {
      controls_.insert(control.parts);
    }
  }
}

bool Rules::concerns(const TraceEvent& press) const {
  return controls_.empty() || controls_.contains(press.type.control.parts);
}

bool Rules::takes_several_presses() const {
  return std::ranges::any_of(bindings_, [this](const Binding* binding) {
    return std::holds_alternative<Taps>(binding->source) ||
           (!std::holds_alternative<Composite>(binding->source) &&
            buttons_of(*run_.summary.bindings, *binding).size() > 1);
  });
}

bool Rules::has_strict_sequence() const {
  return std::ranges::any_of(bindings_, [](const Binding* binding) {
    const auto* sequence = std::get_if<Sequence>(&binding->source);
    return sequence != nullptr && !sequence->loose;
  });
}

std::vector<AnalogButton> Rules::analog_buttons() const {
  const Bindings& all = *run_.summary.bindings;
  std::vector<AnalogButton> buttons;
  for (const Binding& binding : all.bindings) {
    if (!input_ && !bindings_.empty() && std::ranges::count(bindings_, &binding) == 0) continue;
    for (const ControlRef& control : buttons_of(all, binding)) {
      if (input_ && !binding_covers(control, *input_)) continue;
      buttons.push_back({control, binding.press, binding.raw || !binding.filters.empty()});
    }
  }
  if (input_ && buttons.empty()) buttons.push_back({*input_, Binding{}.press});
  std::erase_if(buttons, [](const AnalogButton& button) {
    return control_type(button.control.parts[0]) != ControlType::absolute;
  });
  return buttons;
}

const Action* Rules::action_named(std::string_view name) const {
  const std::vector<Action>& actions = run_.summary.bindings->actions;
  const auto found = std::ranges::find(actions, without_player(name), &Action::name);
  return found == actions.end() ? nullptr : &*found;
}

std::string Rules::missed_rule(const NearMiss& miss) const {
  for (const TraceEvent& effect : run_.events.effects_of(miss.press)) {
    const Action* action =
        effect.type.stage == EventStage::drop ? action_named(effect.name) : nullptr;
    if (action == nullptr || (effect.detail != "expired" && effect.detail != "blocked")) continue;
    if (miss.kind == MissKind::too_early && action->buffer > Micros{0}) return "the buffer";
    if (miss.kind == MissKind::too_late && action->aftertouch > Micros{0}) return "the aftertouch";
    if (miss.kind <= MissKind::too_late) return "its tags";
  }
  const auto& pressed = miss.press.type.control.parts;
  for (const Binding* binding : bindings_) {
    const auto is_pressed = [&](const ControlRef& control) { return control.parts == pressed; };
    if (std::ranges::none_of(buttons_of(*run_.summary.bindings, *binding), is_pressed)) continue;
    if (std::string rule = rule_of_binding(run_, *binding, miss); !rule.empty()) return rule;
  }
  return unseen_press_words(run_, miss.press).empty() ? "" : kUnseenRule;
}

std::string Rules::modifier_words(const Binding& binding, const IndexedEvent& press) const {
  for (const ControlRef& modifier : binding.modifiers) {
    const IndexedEvent* edge = last_edge(run_, modifier, press);
    if (edge != nullptr && is_press(*edge)) continue;
    return fmt::format("{} needs {} down before {}, and at {} it was not", binding.actions.front(),
                       control_name(modifier), press.name, format_clock(press.time));
  }
  for (const TraceEvent& effect : run_.events.effects_of(press)) {
    for (const Binding& rival : run_.summary.bindings->bindings) {
      if (effect.type.stage != EventStage::action || &rival == &binding ||
          std::ranges::count(rival.actions, without_player(effect.name)) == 0 ||
          rival.modifiers.empty() || !is_bound_to(rival, press.type.control)) {
        continue;
      }
      std::vector<std::string> names;
      names.reserve(rival.modifiers.size());
      for (const ControlRef& modifier : rival.modifiers) names.push_back(control_name(modifier));
      return fmt::format("with {} down, {} went to {} instead", fmt::join(names, " and "),
                         press.name, effect.name);
    }
  }
  return {};
}

std::vector<std::string> Rules::press_words(const IndexedEvent& press) const {
  std::vector<std::string> words;
  for (const Binding* binding : bindings_) {
    if (!is_bound_to(*binding, press.type.control)) continue;
    words.push_back(bounce_words(run_, *binding, press));
    words.push_back(modifier_words(*binding, press));
  }
  std::erase(words, "");
  return words;
}

std::string Rules::drop_words(const TraceEvent& drop) const {
  if (drop.detail == "unbound") return fmt::format("no active context binds {}", drop.name);
  if (drop.detail == "shadowed") return fmt::format("a context above hides {}", drop.name);
  if (drop.detail == "disabled") return fmt::format("{} or its control was disabled", drop.name);
  if (drop.detail == "replaced") {
    return fmt::format("a later action took the place of {} in the buffer", drop.name);
  }
  const Action* action = action_named(drop.name);
  if (action == nullptr || (drop.detail != "expired" && drop.detail != "blocked")) return {};
  std::vector<std::string> rules;
  if (!action->required.empty()) {
    rules.push_back(fmt::format("requires {}", fmt::join(action->required, " and ")));
  }
  if (!action->blocked_by.empty()) {
    rules.push_back(fmt::format("is blocked by {}", fmt::join(action->blocked_by, " or ")));
  }
  if (action->buffer > Micros{0}) {
    rules.push_back(fmt::format("waits in the buffer for {}", format_time(action->buffer)));
  }
  return fmt::format("{} {}", action->name, fmt::join(rules, ", and "));
}

}  // namespace retap::inline analyses
