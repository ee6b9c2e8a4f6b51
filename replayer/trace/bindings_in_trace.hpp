#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "retap/bindings.hpp"

// What a run's bindings put in its trace.
namespace retap::inline trace {

/// The values of an action, such as `move.x` and `move.y`. A button has none.
std::vector<std::string> axis_names(const Action& action);

/// Whether `name`, such as `move.x@2`, is an axis of the bindings.
bool is_axis_of(const Bindings& bindings, std::string_view name);

/// Whether it is one that gives a movement each frame.
bool is_relative_axis(const Bindings& bindings, std::string_view name);

/// The controls that one of the bindings reads as buttons.
std::vector<ControlRef> buttons_of(const Bindings& bindings, const Binding& binding);
/// The same, for a caller that knows whether its action is an axis.
std::vector<ControlRef> buttons_of(const Binding& binding, bool drives_axis);

/// Whether the control has `input:` events whatever the bindings. A stick, its sectors, a sensor, a
/// pointer and a mouse's movement have them only where a binding reads them as a button.
bool always_has_presses(const ControlRef& control);

/// Whether a binding of `bound` reads `control`. One that names no device's number reads them all.
bool binding_covers(const ControlRef& bound, const ControlRef& control);

}  // namespace retap::inline trace
