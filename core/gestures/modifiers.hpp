#pragma once

#include "gestures/buttons.hpp"

// Which bindings get a control while modifiers are down.
//
//   ctrl  __/‾‾‾‾‾‾‾‾‾‾‾‾\_______/‾‾‾      A binding needs its modifiers down before the press. It
//   f     ____/‾‾\__/‾‾\______/‾‾‾‾‾‾      then outranks the bindings of that control which have
//             find  find      use          fewer of them, and those in the contexts below.
//
// An axis has no press, so the order makes no difference to an axis binding.
namespace retap {

/// For where there is no press to come after the modifiers.
inline constexpr PressSerial kAnyPress = UINT64_MAX;

/// Whether all the binding's modifiers are down, and were before this press.
bool has_modifiers_down(RouteId route, PressSerial press, const GestureView& view);

/// Whether a binding with modifiers takes this control, one of the route's own, from it.
bool is_outranked(RouteId route, const ControlRef& control, PressSerial press,
                  const GestureView& view);

/// Whether the modifiers that are down leave the press to this binding.
inline bool modifiers_allow(RouteId route, const Press& press, const GestureView& view) {
  return view.layout.modified.empty() || (has_modifiers_down(route, press.serial, view) &&
                                          !is_outranked(route, press.control, press.serial, view));
}

}  // namespace retap
