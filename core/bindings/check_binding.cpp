// Checks one binding: its source, its filters, and whether they can drive its action.

#include <algorithm>

#include "bindings/checks.hpp"
#include "bindings/words.hpp"
#include "filters/filter_chain.hpp"
#include "layout/layout.hpp"
#include "support/names.hpp"
#include "support/numbers.hpp"

namespace retap {
namespace {

// ---- The source ----

constexpr std::size_t kMaxChordControls = 16;
constexpr std::size_t kMaxSequenceSteps = 64;
constexpr int kMaxTaps = 1000;

/// Only bindings that were made in code can fail this.
void check_exists(const ControlRef& control, const Setting& at) {
  const std::string name = control_name(control);
  if (parse_control(name) != control) at.fail(unknown_control(name));
}

void check_pressable(const ControlRef& control, const Setting& at) {
  check_exists(control, at);
  if (control.sector) return;
  if (control_type(control.parts[0]) == ControlType::relative) {
    at.fail(control_name(control) + " gives movement and is never held down");
  }
  if (control.count > 3) at.fail(control_name(control) + " cannot be pressed");
}

void refuse_notch(const ControlRef& control, const Setting& at) {
  if (is_notch(control))
    at.fail(control_name(control) + " is never held down: each notch presses and releases it");
}

void check_holdable(const ControlRef& control, const Setting& at) {
  check_pressable(control, at);
  refuse_notch(control, at);
}

void check_together(const std::vector<ControlRef>& controls, const Setting& at) {
  if (controls.size() > kMaxChordControls) {
    at.fail("a chord has at most " + std::to_string(kMaxChordControls) + " controls");
  }
  for (auto control = controls.begin(); control != controls.end(); ++control) {
    check_pressable(*control, at);
    if (std::find(controls.begin(), control, *control) != control) {
      at.fail("the chord has " + control_name(*control) + " twice");
    }
  }
}

void check_kind(const Direct& direct, const Setting& at) {
  check_exists(direct.control, at["control"]);
}

void check_kind(const Hold& hold, const Setting& at) {
  check_holdable(hold.control, at["control"]);
  at["hold"].require_positive(hold.duration);
}

void check_kind(const Tap& tap, const Setting& at) {
  check_holdable(tap.control, at["control"]);
  at["tap"].require_positive(tap.shorter_than);
}

void check_kind(const Taps& taps, const Setting& at) {
  check_pressable(taps.control, at["control"]);
  at["taps"].require_range(Fixed::from_int(taps.count), Fixed::from_int(1),
                           Fixed::from_int(kMaxTaps));
  at["gap"].require_positive(taps.gap);
}

void check_kind(const Rotation& rotation, const Setting& at) {
  const ControlRef& stick = rotation.control;
  check_exists(stick, at["control"]);
  if (stick.count != 2 || stick.sector || control_type(stick.parts[0]) != ControlType::absolute) {
    at["control"].fail("a rotation needs a stick, such as pad.lstick, not " + control_name(stick));
  }
  if (rotation.degrees == Fixed{}) at["rotation"].fail("a rotation of 0 degrees is no rotation");
  at["rotation"].require_range(rotation.degrees, Fixed::from_int(-36'000), Fixed::from_int(36'000));
  if (rotation.within) at["within"].require_positive(*rotation.within);
}

void check_kind(const Chord& chord, const Setting& at) {
  if (chord.controls.size() < 2) at["chord"].fail("a chord needs at least two controls");
  check_together(chord.controls, at["chord"]);
  at["within"].require_positive(chord.within);
}

void check_kind(const Sequence& sequence, const Setting& at) {
  if (sequence.steps.empty() || sequence.steps.size() > kMaxSequenceSteps) {
    at["sequence"].fail("a sequence has from 1 to " + std::to_string(kMaxSequenceSteps) + " steps");
  }
  for (std::size_t i = 0; i < sequence.steps.size(); ++i) {
    const SequenceStep& step = sequence.steps[i];
    const Setting at_step = at["sequence"].item(i);
    if (step.controls.empty()) at_step.fail("a step needs a control");
    check_together(step.controls, at_step);
    at_step["hold"].require_range(step.hold, Micros{});
    if (step.hold == Micros{}) continue;
    for (const ControlRef& control : step.controls) refuse_notch(control, at_step);
  }
  if (sequence.within) at["within"].require_positive(*sequence.within);
  if (sequence.gap) at["gap"].require_positive(*sequence.gap);
}

void check_kind(const Composite& composite, const Setting& at) {
  std::vector<ControlRef> sides;
  for (const auto& side : {composite.left, composite.right, composite.up, composite.down}) {
    if (!side) continue;
    check_holdable(*side, at["composite"]);
    if (std::ranges::find(sides, *side) != sides.end()) {
      at["composite"].fail("the composite has " + control_name(*side) + " twice");
    }
    sides.push_back(*side);
  }
  if (sides.empty()) at["composite"].fail("a composite needs one of left, right, up and down");
  if (!composite.opposite_y) return;
  if (composite.opposite != Opposite::neutral && !composite.left && !composite.right)
    at["opposite"].fail("opposite has a rule for x, but the composite has no left or right");
  if (composite.opposite_y != Opposite::neutral && !composite.up && !composite.down)
    at["opposite"].fail("opposite has a rule for y, but the composite has no up or down");
}

// ---- The filters ----

constexpr Fixed kUnit = Fixed::from_int(1);
constexpr Fixed kLargest = Setting::kLargest;
constexpr std::size_t kMaxFilters = 32;

// These bound the memory of a window, and the ticks that a filter takes to settle.
constexpr Micros kLongestWindow = std::chrono::seconds{10};
constexpr int kMaxFrames = 1000;

void check_settings(const Deadzone& zone, const Signal& input, const Setting& at) {
  const Fixed most = input.bounded ? kUnit : kLargest;
  at["inner"].require_range(zone.inner, {}, most);
  if (zone.outer) at["outer"].require_positive(*zone.outer, most);
  if (const Fixed outer = zone.outer.value_or(most); zone.inner >= outer) {
    at["inner"].fail("inner = " + format_fixed(zone.inner) +
                     " is out of range: it must be below outer, which is " + format_fixed(outer));
  }
}

void check_settings(const Clamp& clamp, const Signal& /*input*/, const Setting& at) {
  if (!clamp.min) return at["max"].require_positive(clamp.max);
  if (clamp.shape == Shape::radial) at["min"].fail("a radial clamp has only a max");
  at["max"].require_range(clamp.max, -kLargest, kLargest);
  at["min"].require_range(*clamp.min, -kLargest, kLargest);
  if (*clamp.min > clamp.max) {
    at["min"].fail("min = " + format_fixed(*clamp.min) + " is above max, which is " +
                   format_fixed(clamp.max));
  }
}

void check_settings(const Quantize& quantize, const Signal& /*input*/, const Setting& at) {
  at["step"].require_positive(quantize.step);
}

void check_settings(const Scale& scale, const Signal& /*input*/, const Setting& at) {
  for (const Fixed by : scale.by) at["by"].require_range(by, -kLargest, kLargest);
  at["per"].require_positive(scale.per);
}

void check_settings(const Invert& invert, const Signal& input, const Setting& at) {
  for (int i = 0; i < input.parts; ++i) {
    if (invert.axes.at(i)) return;
  }
  at.fail("invert names no axis that this control has; a single axis is x");
}

void check_settings(const Curve& curve, const Signal& /*input*/, const Setting& at) {
  at["exponent"].require_positive(curve.exponent, Fixed::from_int(100));
  for (std::size_t i = 0; i < curve.points.size(); ++i) {
    const Setting at_point = at["points"].item(i);
    at_point.require_range(curve.points[i].in, -kLargest, kLargest);
    at_point.require_range(curve.points[i].out, -kLargest, kLargest);
    if (i > 0 && curve.points[i].in <= curve.points[i - 1].in) {
      at_point.fail("each point's input must be above that of the point before");
    }
  }
}

void check_settings(const Lowpass& lowpass, const Signal& /*input*/, const Setting& at) {
  at["rc"].require_range(lowpass.rc, Micros{}, std::chrono::seconds{60});
}

void check_settings(const Average& average, const Signal& /*input*/, const Setting& at) {
  at["window"].require_range(average.window, kFilterTick, kLongestWindow);
  at["frames"].require_range(Fixed::from_int(average.frames.value_or(1)), kUnit,
                             Fixed::from_int(kMaxFrames));
}

void check_settings(const Settle& settle, const Signal& /*input*/, const Setting& at) {
  at["tolerance"].require_range(settle.tolerance, {}, kLargest);
  at["window"].require_range(settle.window, kFilterTick, kLongestWindow);
  at["timeout"].require_range(settle.timeout, kFilterTick, kLongestWindow);
}

void check_settings(const Snapback& snapback, const Signal& input, const Setting& at) {
  at["from"].require_positive(snapback.from, input.bounded ? kUnit : kLargest);
  at["swing"].require_positive(snapback.swing);
  at["window"].require_range(snapback.window, kFilterTick, kLongestWindow);
}

void check_settings(const Tilt& tilt, const Signal& /*input*/, const Setting& at) {
  at["still"].require_range(tilt.still, kFilterTick, kLongestWindow);
  at["tolerance"].require_range(tilt.tolerance, {}, Fixed{Fixed::kOne / 4});
}

void check_settings(const IrPointer& pointer, const Signal& /*input*/, const Setting& at) {
  at["bar"].require_positive(pointer.bar);
  at["fov"].require_range(pointer.fov, kUnit, Fixed::from_int(179));
  at["aspect"].require_range(pointer.aspect, Fixed{Fixed::kOne / 10}, Fixed::from_int(10));
}

template <typename... Kinds>
bool is_one_of(const Filter& filter) {
  return (std::holds_alternative<Kinds>(filter) || ...);
}

void check_input(const Binding& binding, const Filter& filter, const Signal& input,
                 const Setting& at) {
  const std::string kind(kFilterKinds[filter.index()]);
  if (input.relative && !is_one_of<Scale, Invert, Lowpass, Average>(filter)) {
    at.fail(kind + " cannot filter a relative axis, since the result would depend on how often " +
            "the device reports; use scale, invert, lowpass or average");
  }
  if (is_one_of<IrPointer>(filter) != (input.parts == 4)) {
    at.fail("ir_pointer must be the first filter of pointer.dots, and fits no other control");
  }
  if (is_one_of<Tilt>(filter)) {
    const ControlRef* control = sole_control(binding.source);
    if (control == nullptr || control->parts[0] != Control::pad_accelx || input.parts != 3) {
      at.fail("tilt needs the three axes of pad.accel");
    }
  }
  if (binding.raw && is_one_of<Tilt, IrPointer>(filter)) {
    at.fail(kind + " cannot work in raw units");
  }
}

/// Returns what the last filter gives. `at` is the binding.
Signal check_filters(const Binding& binding, Signal input, const Setting& at) {
  if (binding.filters.size() > kMaxFilters) {
    at["filters"].fail("a binding has at most " + std::to_string(kMaxFilters) + " filters");
  }
  for (std::size_t i = 0; i < binding.filters.size(); ++i) {
    const Filter& filter = binding.filters[i];
    const Setting at_filter = at["filters"].item(i);
    check_input(binding, filter, input, at_filter);
    std::visit([&](const auto& settings) { check_settings(settings, input, at_filter); }, filter);
    input = signal_after(filter, input);
  }
  return input;
}

// ---- Whether they suit the action ----

std::string with_type(const Action& action) {
  return in_quotes(action.name) + " has the type " + word_for(action.type);
}

std::string type_advice(const Action& action, int parts) {
  return "; give [action." + action.name +
         "] type = " + in_quotes(word_for(static_cast<ActionType>(parts)));
}

bool is_analog(const ControlRef* control) { return control != nullptr && !is_switch(*control); }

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
  if (is_notch(control)) {
    at["control"].fail(control_name(control) + " can only start a button action, but " +
                       with_type(action) + "; bind mouse.wheel");
  }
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

// ---- Modifiers, debounce and repeat ----

constexpr std::size_t kMaxModifiers = 8;
constexpr Micros kLongestDebounce = std::chrono::seconds{1};
constexpr Micros kShortestRepeat{1000};

void check_modifiers(Binding& binding, const Setting& at) {
  const std::vector<ControlRef>& modifiers = binding.modifiers;
  if (modifiers.size() > kMaxModifiers)
    at.fail("a binding has at most " + std::to_string(kMaxModifiers) + " modifiers");
  for (std::size_t i = 0; i < modifiers.size(); ++i) {
    const ControlRef& modifier = modifiers[i];
    check_holdable(modifier, at.item(i));
    if (std::ranges::count(modifiers, modifier) > 1)
      at.item(i).fail("the modifiers have " + control_name(modifier) + " twice");
    for (const ControlRef* control : controls_of(binding.source)) {
      if (*control != modifier) continue;
      at.item(i).fail(control_name(modifier) +
                      " is a control of this binding, so it cannot also be its modifier");
    }
  }
}

void check_debounce(Binding& binding, const Setting& at) {
  at.require_range(binding.debounce, Micros{}, kLongestDebounce);
  const auto can_bounce = [](const ControlRef* control) { return is_switch(*control); };
  if (binding.debounce == Micros{} || std::ranges::any_of(controls_of(binding), can_bounce)) return;
  at.fail("debounce is for buttons, and " + control_name(*controls_of(binding).front()) +
          " is analog; steady it with a lower release, or with a filter");
}

void check_repeat(const Binding& binding, const Action& action, const Setting& at) {
  if (!binding.repeat) {
    if (binding.repeat_delay) at["repeat_delay"].fail("repeat_delay needs a repeat");
    return;
  }
  at["repeat"].require_range(*binding.repeat, kShortestRepeat);
  if (binding.repeat_delay)
    at["repeat_delay"].require_range(*binding.repeat_delay, kShortestRepeat);
  if (action.type != ActionType::button)
    at["repeat"].fail("repeat is for button actions, but " + with_type(action));

  const auto refuse = [&](const std::string& what) {
    at["repeat"].fail("repeat needs an action that stays down, but " + what + " ends it at once");
  };
  const Source& source = binding.source;
  if (std::holds_alternative<Tap>(source) || std::holds_alternative<Taps>(source) ||
      std::holds_alternative<Rotation>(source)) {
    refuse(in_quotes(kSourceKeys[source.index()]));
  }
  const auto* chord = std::get_if<Chord>(&source);
  if (chord != nullptr && chord->policy == ChordPolicy::release) refuse("the policy \"release\"");
  if (ends_in_notch(source)) refuse("a notch of the wheel");
}

}  // namespace

void check_press_options(const Binding& binding, const Action& action, const Setting& at) {
  check_repeat(binding, action, at);
  if (binding.modifiers.empty() && binding.debounce == Micros{}) return;
  Binding copy = binding;
  check_modifiers(copy, at["modifiers"]);
  check_debounce(copy, at["debounce"]);
}

void check_source(const Source& source, const Setting& at) {
  std::visit([&](const auto& kind) { check_kind(kind, at); }, source);
}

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
