#pragma once

#include <SDL.h>

#include <optional>

#include "retap/sample.hpp"

// Each pad and joystick of the run is one of SDL's virtual joysticks. SDL then makes the events
// and keeps the state, for both its joystick and its game controller functions.
namespace retap::preload {

void apply_to_joystick(const Sample& sample);

/// Call these when SDL's joysticks may have started or stopped.
void attach_joysticks();
void forget_attached_joysticks();

/// Without focus, joysticks are at rest for a game that did not ask for background events.
void show_joysticks_focus();

std::optional<DeviceId> device_of(SDL_Joystick* joystick);
/// -1 if the device is not attached.
SDL_JoystickID instance_of(DeviceId device);

}  // namespace retap::preload
