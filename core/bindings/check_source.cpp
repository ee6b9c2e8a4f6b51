#include <algorithm>

#include "bindings/checks.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

constexpr std::size_t kMostChordControls = 16;
constexpr std::size_t kMostSequenceSteps = 64;
constexpr int kMostTaps = 1000;

/// Only bindings that were made in code can fail this.
void check_exists(const ControlRef& control, const Setting& at) {
  const std::string name = control_name(control);
  if (parse_control(name) != control) at.fail(unknown_control(name));
}

void check_pressable(const ControlRef& control, const Setting& at) {
  check_exists(control, at);
  if (control_type(control.parts[0]) == ControlType::relative) {
    at.fail(control_name(control) + " gives movement and is never held down");
  }
  if (control.count > 3) at.fail(control_name(control) + " cannot be pressed");
}

void check_together(const std::vector<ControlRef>& controls, const Setting& at) {
  if (controls.size() > kMostChordControls) {
    at.fail("a chord has at most " + std::to_string(kMostChordControls) + " controls");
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
  check_pressable(hold.control, at["control"]);
  at["hold"].require_positive(hold.duration);
}

void check_kind(const Tap& tap, const Setting& at) {
  check_pressable(tap.control, at["control"]);
  at["tap"].require_positive(tap.shorter_than);
}

void check_kind(const Taps& taps, const Setting& at) {
  check_pressable(taps.control, at["control"]);
  at["taps"].require_range(Fixed::from_int(taps.count), Fixed::from_int(1),
                           Fixed::from_int(kMostTaps));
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
  if (sequence.steps.empty() || sequence.steps.size() > kMostSequenceSteps) {
    at["sequence"].fail("a sequence has from 1 to " + std::to_string(kMostSequenceSteps) +
                        " steps");
  }
  for (std::size_t i = 0; i < sequence.steps.size(); ++i) {
    const SequenceStep& step = sequence.steps[i];
    const Setting at_step = at["sequence"].item(i);
    if (step.controls.empty()) at_step.fail("a step needs a control");
    check_together(step.controls, at_step);
    at_step["hold"].require_range(step.hold, Micros{});
  }
  if (sequence.within) at["within"].require_positive(*sequence.within);
  if (sequence.gap) at["gap"].require_positive(*sequence.gap);
}

void check_kind(const Composite& composite, const Setting& at) {
  std::vector<ControlRef> sides;
  for (const auto& side : {composite.left, composite.right, composite.up, composite.down}) {
    if (!side) continue;
    check_pressable(*side, at["composite"]);
    if (std::ranges::find(sides, *side) != sides.end()) {
      at["composite"].fail("the composite has " + control_name(*side) + " twice");
    }
    sides.push_back(*side);
  }
  if (sides.empty()) at["composite"].fail("a composite needs one of left, right, up and down");
}

}  // namespace

void check_source(const Source& source, const Setting& at) {
  std::visit([&](const auto& kind) { check_kind(kind, at); }, source);
}

}  // namespace retap
