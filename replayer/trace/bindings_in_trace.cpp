#include "trace/bindings_in_trace.hpp"

#include <algorithm>

#include "layout/layout.hpp"
#include "retap/input.hpp"
#include "support/names.hpp"
#include "trace/event.hpp"

namespace retap::inline trace {

std::vector<std::string> axis_names(const Action& action) {
  switch (action.type) {
    case ActionType::axis:
      return {action.name};
    case ActionType::axis2:
      return {action.name + ".x", action.name + ".y"};
    case ActionType::axis3:
      return {action.name + ".x", action.name + ".y", action.name + ".z"};
    case ActionType::button:
      break;
  }
  return {};
}

bool is_axis_of(const Bindings& bindings, std::string_view name) {
  return std::ranges::any_of(bindings.actions, [&](const Action& action) {
    return std::ranges::count(axis_names(action), without_player(name)) != 0;
  });
}

bool is_relative_axis(const Bindings& bindings, std::string_view name) {
  if (!is_axis_of(bindings, name)) return false;
  const Input core(bindings);
  const std::string_view axis = without_player(name);
  const ActionId whole = core.find_action(axis);
  return core.is_relative(
      whole != ActionId::none ? whole : core.find_action(axis.substr(0, axis.rfind('.'))));
}

std::vector<ControlRef> buttons_of(const Bindings& bindings, const Binding& binding) {
  const auto action = std::ranges::find(bindings.actions, binding.actions.front(), &Action::name);
  return buttons_of(binding, action->type != ActionType::button);
}

std::vector<ControlRef> buttons_of(const Binding& binding, bool drives_axis) {
  const bool passes_axes_on = drives_axis && std::holds_alternative<Direct>(binding.source);
  std::vector<ControlRef> buttons;
  Source source = binding.source;
  for (const ControlRef* control : controls_of(source)) {
    if (!passes_axes_on || control->sector || is_digital(*control)) buttons.push_back(*control);
  }
  buttons.insert(buttons.end(), binding.modifiers.begin(), binding.modifiers.end());
  return buttons;
}

bool always_has_presses(const ControlRef& control) {
  return control.count == 1 && (is_digital(control) || control.device.kind == DeviceKind::joy ||
                                control.parts[0] <= Control::pad_righttrigger);
}

bool binding_covers(const ControlRef& bound, const ControlRef& control) {
  return bound.parts == control.parts && bound.sector == control.sector &&
         (bound.device.number == 1 || bound.device == control.device);
}

}  // namespace retap::inline trace
