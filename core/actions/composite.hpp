#pragma once

#include "devices/devices.hpp"
#include "gestures/buttons.hpp"

namespace retap {

/// The position that the buttons of a `button_axis` binding give. It is at most 1 long.
Reading read_composite(RouteId route, const GestureView& view);

}  // namespace retap
