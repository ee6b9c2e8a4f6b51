#include "layout/rebinding.hpp"

#include <algorithm>

#include "retap/error.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

bool is_movement(const ControlRef& control) {
  return control_type(control.parts[0]) == ControlType::relative && !is_notch(control);
}

bool is_on_or_off(const ControlRef& control) { return is_digital(control) || control.sector; }

bool goes_both_ways(const ControlRef& control) {
  const Control axis = control.parts[0];
  return !is_on_or_off(control) && control.device.kind != DeviceKind::joy &&
         axis != Control::pad_lefttrigger && axis != Control::pad_righttrigger;
}

int axis_count(const ControlRef& control) { return control.sector ? 1 : control.count; }

void refuse_unless_pressable(const ControlRef& from, const ControlRef& to) {
  if (is_movement(to)) throw Error(control_name(to) + " gives movement and is never held down");
  if (axis_count(to) > 1 && axis_count(from) == 1) {
    const bool is_stick = to.count == 2;
    throw Error(control_name(to) + " has " + std::to_string(to.count) + " axes, not one button" +
                (is_stick ? "; name a direction, such as " + control_name(to) + ":up" : ""));
  }
}

/// A control that is pressed, in a binding of any kind.
void translate_button(Binding& binding, const ControlRef& from, const ControlRef& to) {
  refuse_unless_pressable(from, to);
  if (std::holds_alternative<Composite>(binding.source)) return;
  // Filters, and thresholds in a device's own units, suit only the kind of control they were for.
  const bool alike = !is_switch(to) && from.count == to.count && from.device.kind == to.device.kind;
  if (alike || (binding.filters.empty() && !binding.raw)) return;
  binding.press = Binding{}.press;
  binding.release.reset();
  binding.filters.clear();
  binding.raw = false;
  binding.speed.reset();
}

/// A control that is read as an axis.
void translate_axis(Binding& binding, const ControlRef& from, const ControlRef& to) {
  const std::string name = control_name(to);
  if (axis_count(to) != axis_count(from)) {
    throw Error(control_name(from) + " has " + std::to_string(axis_count(from)) +
                (axis_count(from) == 1 ? " axis" : " axes") + ", but " + name +
                (is_on_or_off(to) ? " is one button" : " has " + std::to_string(to.count)));
  }
  if (is_movement(from) && !is_movement(to)) {
    throw Error(name + " gives a position, and this binding has no speed to make movement of it");
  }
  if (is_movement(to) && !is_movement(from)) {
    throw Error(name + " gives movement, and this binding needs a position");
  }
  if (is_on_or_off(to) && goes_both_ways(from)) {
    throw Error(control_name(from) + " goes both ways, but " + name + " is one button");
  }
  if (binding.raw && is_on_or_off(to)) {
    binding.raw = false;
    binding.filters.clear();
  } else if (binding.raw &&
             (from.device.kind != to.device.kind || goes_both_ways(from) != goes_both_ways(to))) {
    throw Error("this binding's filters are in the raw units of " + control_name(from));
  }
}

void replace_control(Binding& binding, Form form, const ControlRef& from, const ControlRef& to) {
  const bool is_composite = std::holds_alternative<Composite>(binding.source);
  if (std::ranges::count(binding.modifiers, from) != 0) {
    refuse_unless_pressable(from, to);
  } else if (is_axis(form) && !is_composite) {
    translate_axis(binding, from, to);
  } else {
    translate_button(binding, from, to);
  }
  bool can_bounce = false;
  for (ControlRef* control : controls_of(binding)) {
    if (*control == from) *control = to;
    can_bounce = can_bounce || is_switch(*control);
  }
  // Settings that mean nothing on the new control must not stand in the player's way.
  if (!can_bounce) binding.debounce = {};
  if (ends_in_notch(binding.source)) binding.repeat = binding.repeat_delay = std::nullopt;
}

/// The directions of a composite's keys move with those keys.
void move_directions(const Binding& before, const Binding& after, Bindings& bindings) {
  const auto* composite = std::get_if<Composite>(&before.source);
  if (composite == nullptr) return;
  const std::optional<ControlRef> from = dpad_of(*composite);
  const std::optional<ControlRef> to = dpad_of(std::get<Composite>(after.source));
  if (!from || !to || is_named_dpad(*from)) return;
  for (Binding& binding : bindings.bindings) {
    for (ControlRef* control : controls_of(binding)) {
      if (control->parts != from->parts || control->device != from->device) continue;
      control->parts = to->parts;
      control->device = to->device;
    }
  }
}

std::vector<std::string> other_users(const Layout& layout, const ControlRef& control,
                                     const std::string& action) {
  std::vector<std::string> names;
  const auto add = [&](RouteId route) {
    for (const std::string& name : layout.bindings.bindings[route].actions) {
      if (name != action && std::ranges::count(names, name) == 0) names.push_back(name);
    }
  };
  layout.for_each_use(control, [&](const Use& use) { add(use.route); });
  for (const Button& button : layout.buttons) {
    if (layout.overlap(button.control, control)) std::ranges::for_each(button.modifies, add);
  }
  return names;
}

}  // namespace

std::string unknown_name(std::string_view what, std::string_view name, const NameTable& table) {
  std::vector<std::string> known;
  for (const auto& entry : table) known.push_back(entry.first);
  return "unknown " + std::string(what) + " " + in_quotes(name) +
         (known.empty() ? "; the bindings have none" : did_you_mean(name, known));
}

Rebinding apply_rebind(const Layout& layout, const Command& command) {
  const std::string& action = command.name;
  if (!layout.action_ids.contains(action)) {
    throw Error(unknown_name("action", action, layout.action_ids));
  }
  const ControlRef from = require_control(command.from);
  const ControlRef to = require_control(command.to);

  Rebinding result{layout.bindings, {}, other_users(layout, to, action)};
  std::vector<std::string> bound;
  for (RouteId id = 0; id < std::ssize(layout.routes); ++id) {
    Binding binding = layout.bindings.bindings[id];
    if (std::ranges::count(binding.actions, action) == 0) continue;
    bool has_control = false;
    for (const ControlRef* control : controls_of(binding)) {
      bound.push_back(control_name(*control));
      has_control = has_control || *control == from;
    }
    if (!has_control) continue;
    result.changed.push_back(id);
    binding.actions = {action};
    replace_control(binding, layout.routes[id].form, from, to);

    // The other actions of a list stay on their control.
    std::vector<Binding>& bindings = result.bindings.bindings;
    std::erase(bindings[id].actions, action);
    (bindings[id].actions.empty() ? bindings[id] : bindings.emplace_back()) = binding;
    move_directions(layout.bindings.bindings[id], binding, result.bindings);
  }
  if (result.changed.empty()) {
    throw Error(in_quotes(action) + " is not bound to " + control_name(from) +
                did_you_mean(command.from, bound));
  }
  if (from == to) return {layout.bindings};
  validate(result.bindings);
  return result;
}

}  // namespace retap
