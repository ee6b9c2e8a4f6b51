#pragma once

#include "retap/bindings.hpp"

namespace retap {

/// What flows between two filters.
struct Signal {
  int parts = 1;
  bool relative = false;
  bool physical = false;  ///< in g, degrees or metres, where 1 is no full deflection
  bool bounded = true;    ///< known to stay within -1 to 1
};

/// What a control gives to the first filter.
Signal signal_of(const ControlRef& control, bool raw);

Signal signal_after(const Filter& filter, Signal signal);

/// The one control of a binding that has exactly one, or null.
const ControlRef* sole_control(const Source& source);

}  // namespace retap
