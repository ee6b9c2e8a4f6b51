#pragma once

#include <vector>

#include "retap/input.hpp"
#include "script/gestures.hpp"
#include "script/script.hpp"

// Which controls `tap action:jump` presses. Both throw `Error`, with no place, if there are none.

namespace retap::inline script {

/// That of the binding which is likeliest to fire the action now, with the player's contexts,
/// rebinding and devices as the core has them.
Gesture gesture_of(const ActionName& action, const Input& core);

/// The devices that its bindings are on, for a player who has the usual ones.
std::vector<DeviceId> devices_of(const ActionName& action, const Bindings& bindings);

/// The device that a bound control is on for this player, before any `assign`.
DeviceId usual_device(DeviceId bound, int player);

}  // namespace retap::inline script
