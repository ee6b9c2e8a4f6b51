// Rumble and lights go to retap, which has the real devices.

#include <algorithm>
#include <array>

#include "input/joysticks.hpp"
#include "link/link.hpp"
#include "sdl/real.hpp"

namespace retap::preload {
namespace {

int send_output(std::optional<DeviceId> device, OutputKind kind, std::array<double, 3> levels,
                Uint32 length_ms = 0) {
  if (!device) {
    return real.Error(SDL_UNSUPPORTED);
  }
  Output output{.kind = kind,
                .player = std::min<int>(device->number, kMaxPlayers),
                .duration = std::chrono::milliseconds{length_ms}};
  std::ranges::transform(levels, output.levels.begin(), Fixed::from_double);
  link::output(output);
  return 0;
}

int rumble(SDL_Joystick* joystick, Uint16 low, Uint16 high, Uint32 length_ms) {
  return send_output(device_of(joystick), OutputKind::rumble, {low / 65535.0, high / 65535.0},
                     length_ms);
}

int set_light(SDL_Joystick* joystick, Uint8 red, Uint8 green, Uint8 blue) {
  return send_output(device_of(joystick), OutputKind::led,
                     {red / 255.0, green / 255.0, blue / 255.0});
}

// Of the older haptic functions, the simple rumble. A haptic device is its joystick.

SDL_Haptic* as_haptic(SDL_Joystick* joystick) { return reinterpret_cast<SDL_Haptic*>(joystick); }

int play_haptic(SDL_Haptic* haptic, float strength, Uint32 length_ms) {
  const double level = strength > 0 ? std::min(strength, 1.0F) : 0;
  return send_output(device_of(reinterpret_cast<SDL_Joystick*>(haptic)), OutputKind::rumble,
                     {level, level}, length_ms == SDL_HAPTIC_INFINITY ? 0 : length_ms);
}

void replace_haptics(Sdl& sdl) {
  sdl.JoystickIsHaptic = [](SDL_Joystick* joystick) -> int { return device_of(joystick) ? 1 : 0; };
  sdl.HapticOpenFromJoystick = as_haptic;
  sdl.HapticRumbleSupported = [](SDL_Haptic* haptic) { return haptic != nullptr ? 1 : -1; };
  sdl.HapticRumbleInit = [](SDL_Haptic* haptic) { return haptic != nullptr ? 0 : -1; };
  sdl.HapticRumblePlay = play_haptic;
  sdl.HapticRumbleStop = [](SDL_Haptic* haptic) { return play_haptic(haptic, 0, 0); };
}

}  // namespace

void replace_outputs(Sdl& sdl) {
  sdl.JoystickRumble = rumble;
  sdl.JoystickSetLED = set_light;
  sdl.GameControllerRumble = [](SDL_GameController* pad, Uint16 low, Uint16 high, Uint32 span) {
    return rumble(real.GameControllerGetJoystick(pad), low, high, span);
  };
  sdl.GameControllerSetLED = [](SDL_GameController* pad, Uint8 red, Uint8 green, Uint8 blue) {
    return set_light(real.GameControllerGetJoystick(pad), red, green, blue);
  };
  replace_haptics(sdl);
}

}  // namespace retap::preload
