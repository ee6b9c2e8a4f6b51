#include "bindings/checks.hpp"
#include "bindings/words.hpp"
#include "support/names.hpp"
#include "support/numbers.hpp"

namespace retap {
namespace {

std::string with_type(const Action& action) {
  return in_quotes(action.name) + " has the type " + word_for(action.type);
}

std::string type_advice(const Action& action, int parts) {
  return "; give [action." + action.name +
         "] type = " + in_quotes(word_for(static_cast<ActionType>(parts)));
}

bool is_analog(const ControlRef* control) {
  return control != nullptr && control_type(control->parts[0]) != ControlType::button;
}

bool has_two_axes(const Composite& composite) {
  return (composite.left || composite.right) && (composite.up || composite.down);
}

void check_thresholds(const Binding& binding, bool bounded, const Setting& at) {
  at["press"].require_positive(binding.press, bounded ? Fixed::from_int(1) : Setting::kLargest);
  if (!binding.release) return;
  at["release"].require_positive(*binding.release);
  if (*binding.release > binding.press) {
    at["release"].fail("release = " + format_fixed(*binding.release) +
                       " is above press, which is " + format_fixed(binding.press));
  }
}

void check_button(const Binding& binding, const Action& action, const Setting& at) {
  if (const auto* composite = std::get_if<Composite>(&binding.source)) {
    at["composite"].fail("a composite is an axis, but " + with_type(action) +
                         type_advice(action, has_two_axes(*composite) ? 2 : 1));
  }
  if (binding.speed) at["speed"].fail("speed is for axes, but " + with_type(action));

  const ControlRef* control = sole_control(binding.source);
  if (!is_analog(control)) {
    if (!binding.filters.empty()) at["filters"].fail("filters need one analog control");
    return check_thresholds(binding, true, at);
  }
  const Signal signal = check_filters(binding, signal_of(*control, binding.raw), at);
  if (signal.relative || signal.parts > 3) {
    at["control"].fail(control_name(*control) + " cannot be held down, but " + with_type(action) +
                       type_advice(action, std::min(signal.parts, 2)));
  }
  check_thresholds(binding, signal.bounded, at);
}

Signal composite_signal(const Composite& composite, const Action& action, const Setting& at) {
  if (action.type == ActionType::axis3 ||
      (action.type == ActionType::axis && has_two_axes(composite))) {
    at["composite"].fail("this composite has two axes, but " + with_type(action) +
                         type_advice(action, 2));
  }
  return {.parts = static_cast<int>(action.type)};
}

Signal axis_signal(const Binding& binding, const Action& action, const Setting& at) {
  if (const auto* composite = std::get_if<Composite>(&binding.source)) {
    return check_filters(binding, composite_signal(*composite, action, at), at);
  }
  const auto* direct = std::get_if<Direct>(&binding.source);
  if (direct == nullptr) {
    const std::string key(kSourceKeys[binding.source.index()]);
    at[key].fail(key + " can only start a button action, but " + with_type(action));
  }
  const ControlRef& control = direct->control;
  const Signal output =
      check_filters(binding, control.sector ? Signal{} : signal_of(control, binding.raw), at);
  if (output.parts > 3) at["control"].fail("pointer.dots needs the ir_pointer filter");
  if (output.parts != static_cast<int>(action.type)) {
    at["control"].fail(control_name(control) + " gives " + std::to_string(output.parts) +
                       (output.parts == 1 ? " axis" : " axes") + " here, but " + with_type(action) +
                       type_advice(action, output.parts));
  }
  return output;
}

}  // namespace

bool check_fit(const Binding& binding, const Action& action, const Setting& at) {
  if (binding.raw && !is_analog(sole_control(binding.source))) {
    at["raw"].fail("raw units need one analog control");
  }
  if (action.type == ActionType::button) {
    check_button(binding, action, at);
    return false;
  }
  if (binding.actions.size() > 1) {
    at["action"].fail("a list is for button actions, but " + with_type(action));
  }
  const Signal output = axis_signal(binding, action, at);
  check_thresholds(binding, output.bounded, at);
  if (binding.speed) {
    if (output.relative)
      at["speed"].fail("this control already gives movement; use a scale filter");
    at["speed"].require_positive(*binding.speed);
  }
  return output.relative || binding.speed;
}

}  // namespace retap
