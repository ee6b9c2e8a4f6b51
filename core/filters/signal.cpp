#include "filters/signal.hpp"

namespace retap {

Signal signal_of(const ControlRef& control, bool raw) {
  const Control first = control.parts[0];
  const bool relative = control_type(first) == ControlType::relative;
  const bool physical = first >= Control::pad_accelx && first <= Control::pad_gyroz;
  return {control.count, relative, physical, !relative && !physical && !raw};
}

Signal signal_after(const Filter& filter, Signal signal) {
  if (std::holds_alternative<Tilt>(filter)) return {.parts = 2, .physical = true, .bounded = false};
  if (const auto* pointer = std::get_if<IrPointer>(&filter)) {
    if (pointer->output == PointerOutput::position) return {.parts = 2};
    const int parts = pointer->output == PointerOutput::position_and_distance ? 3 : 1;
    return {.parts = parts, .physical = true, .bounded = false};
  }
  if (std::holds_alternative<Scale>(filter) || std::holds_alternative<Curve>(filter)) {
    signal.bounded = false;
  }
  return signal;
}

const ControlRef* sole_control(const Source& source) {
  return std::visit(
      [](const auto& kind) -> const ControlRef* {
        if constexpr (requires { kind.control; }) return &kind.control;
        return nullptr;
      },
      source);
}

}  // namespace retap
