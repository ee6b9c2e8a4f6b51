// Each pad and joystick of the run is one of SDL's virtual joysticks. SDL then makes the events
// and keeps the state, for both its joystick and its game controller functions. What a virtual
// joystick lacks is answered here: the battery, motion sensors, and rumble with its length.

#include <algorithm>
#include <cassert>

#include "sdl2/sdl2.hpp"

namespace retap::preload::sdl2 {
namespace {

using runtime::Joystick;
using runtime::JoystickState;
using runtime::Sensor;
using runtime::SensorKind;

bool wants_background_input = false;

/// Null for one that is not the run's.
const Joystick* joystick_of(SDL_Joystick* opened) {
  return runtime::find_joystick(real.JoystickInstanceID(opened));
}

// ---- Virtual joysticks ----

/// SDL calls this as it updates a joystick that the game has open.
void write_state(void* data) {
  const auto& joystick = *static_cast<const Joystick*>(data);
  SDL_Joystick* opened = real.JoystickFromInstanceID(joystick.instance);
  const JoystickState state = runtime::joystick_state(joystick, wants_background_input);
  for (int axis = 0; axis < std::ssize(state.axes); ++axis) {
    real.JoystickSetVirtualAxis(opened, axis, state.axes[axis]);
  }
  for (int button = 0; button < std::ssize(state.buttons); ++button) {
    real.JoystickSetVirtualButton(opened, button, state.buttons[button]);
  }
  for (int hat = 0; hat < std::ssize(state.hats); ++hat) {
    real.JoystickSetVirtualHat(opened, hat, state.hats[hat]);
  }
}

/// Before the first pad is attached, since SDL would make a mapping of its own and keep to it.
void map_pads_as_controllers() {
  // The virtual bus, no checksum, the name's letters, the virtual driver, a game controller.
  const std::string guid =
      "ff00"
      "0000"
      "72657461702070616400"
      "76"
      "01";
  real.GameControllerAddMapping((guid + ",retap pad," + runtime::kPadMapping).c_str());
}

void attach_joystick(Joystick& joystick) {
  assert(joystick.instance < 0);
  if (!has_started(SDL_INIT_JOYSTICK)) return;
  const bool is_pad = joystick.device.kind == DeviceKind::pad;
  const JoystickState state = runtime::joystick_state(joystick, wants_background_input);
  const SDL_VirtualJoystickDesc description{
      .version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
      .type = static_cast<Uint16>(is_pad ? SDL_JOYSTICK_TYPE_GAMECONTROLLER
                                         : SDL_JOYSTICK_TYPE_UNKNOWN),
      .naxes = static_cast<Uint16>(state.axes.size()),
      .nbuttons = static_cast<Uint16>(state.buttons.size()),
      .nhats = static_cast<Uint16>(state.hats.size()),
      .name = is_pad ? "retap pad" : "retap joystick",
      .userdata = &joystick,
      .Update = write_state,
      // Only so that SDL says the device has them: `replace_outputs` takes the calls.
      .Rumble = [](void*, Uint16, Uint16) { return 0; },
      .SetLED = [](void*, Uint8, Uint8, Uint8) { return 0; }};
  if (is_pad) map_pads_as_controllers();
  joystick.instance = real.JoystickGetDeviceInstanceID(real.JoystickAttachVirtualEx(&description));
}

void detach_joystick(const Joystick& joystick) {
  const SDL_JoystickID instance = joystick.instance;
  for (int index = real.NumJoysticks() - 1; index >= 0; --index) {
    if (real.JoystickGetDeviceInstanceID(index) == instance) real.JoystickDetachVirtual(index);
  }
}

/// SDL takes the first state that it sees for the resting one.
template <typename Opened>
Opened* updated(Opened* opened) {
  real.JoystickUpdate();
  return opened;
}

void note_hint(const char* name, const char* value) {
  if (name != nullptr && std::string_view(name) == SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS) {
    wants_background_input = value != nullptr && *value == '1';
  }
}

// ---- The battery ----

/// The steps are those of SDL's own drivers.
SDL_JoystickPowerLevel power_level(const Joystick& joystick) {
  if (!joystick.battery) return SDL_JOYSTICK_POWER_WIRED;
  const int percent = *joystick.battery;
  if (percent <= 20) return percent <= 5 ? SDL_JOYSTICK_POWER_EMPTY : SDL_JOYSTICK_POWER_LOW;
  return percent <= 70 ? SDL_JOYSTICK_POWER_MEDIUM : SDL_JOYSTICK_POWER_FULL;
}

void post_battery(const Joystick& joystick) {
  if (real.JoystickFromInstanceID(joystick.instance) == nullptr) return;
  post({.jbattery = {.type = SDL_JOYBATTERYUPDATED,
                     .which = joystick.instance,
                     .level = power_level(joystick)}});
}

// ---- Motion sensors ----

Sensor* find_sensor(SDL_GameController* pad, SDL_SensorType type) {
  const Joystick* joystick = joystick_of(real.GameControllerGetJoystick(pad));
  if (joystick == nullptr || (type != SDL_SENSOR_ACCEL && type != SDL_SENSOR_GYRO)) return nullptr;
  return &runtime::sensor_of(joystick->device, type == SDL_SENSOR_GYRO ? SensorKind::gyroscope
                                                                       : SensorKind::accelerometer);
}

void post_sensor(int instance, const Sensor& sensor) {
  const auto [x, y, z] = sensor.reading;
  const bool is_gyro = sensor.kind == SensorKind::gyroscope;
  post({.csensor = {.type = SDL_CONTROLLERSENSORUPDATE,
                    .which = instance,
                    .sensor = is_gyro ? SDL_SENSOR_GYRO : SDL_SENSOR_ACCEL,
                    .data = {x, y, z}}});
}

void replace_sensors(Sdl& sdl) {
  sdl.GameControllerHasSensor = [](SDL_GameController* pad, SDL_SensorType type) {
    return sdl_bool(find_sensor(pad, type) != nullptr);
  };
  sdl.GameControllerIsSensorEnabled = [](SDL_GameController* pad, SDL_SensorType type) {
    const Sensor* sensor = find_sensor(pad, type);
    return sdl_bool(sensor != nullptr && sensor->enabled);
  };
  sdl.GameControllerSetSensorEnabled = [](SDL_GameController* pad, SDL_SensorType type,
                                          SDL_bool enabled) {
    Sensor* sensor = find_sensor(pad, type);
    if (sensor == nullptr) return unsupported();
    sensor->enabled = enabled == SDL_TRUE;
    return 0;
  };
  sdl.GameControllerGetSensorData = [](SDL_GameController* pad, SDL_SensorType type, float* data,
                                       int count) {
    const Sensor* sensor = find_sensor(pad, type);
    if (sensor == nullptr) return unsupported();
    std::copy_n(sensor->reading.begin(), std::min(count, 3), data);
    return 0;
  };
}

// ---- Rumble and lights, which go to retap since it has the real devices ----

int send_to_device(SDL_Joystick* opened, OutputKind kind, std::array<double, 3> levels,
                   Uint32 length_ms = 0) {
  const Joystick* joystick = joystick_of(opened);
  if (joystick == nullptr) return unsupported();
  runtime::send_output(joystick->device, kind, levels, milliseconds{length_ms});
  return 0;
}

int rumble(SDL_Joystick* opened, Uint16 low, Uint16 high, Uint32 length_ms) {
  return send_to_device(opened, OutputKind::rumble, {low / 65535.0, high / 65535.0}, length_ms);
}

int set_light(SDL_Joystick* opened, Uint8 red, Uint8 green, Uint8 blue) {
  return send_to_device(opened, OutputKind::led, {red / 255.0, green / 255.0, blue / 255.0});
}

/// Of the older haptic functions, only the simple rumble works. A haptic device is its joystick.
int play_haptic(SDL_Haptic* haptic, float strength, Uint32 length_ms) {
  const double level = strength > 0 ? std::min(strength, 1.0F) : 0;
  return send_to_device(reinterpret_cast<SDL_Joystick*>(haptic), OutputKind::rumble, {level, level},
                        length_ms == SDL_HAPTIC_INFINITY ? 0 : length_ms);
}

void replace_outputs(Sdl& sdl) {
  sdl.JoystickRumble = rumble;
  sdl.JoystickSetLED = set_light;
  sdl.GameControllerRumble = [](SDL_GameController* pad, Uint16 low, Uint16 high, Uint32 span) {
    return rumble(real.GameControllerGetJoystick(pad), low, high, span);
  };
  sdl.GameControllerSetLED = [](SDL_GameController* pad, Uint8 red, Uint8 green, Uint8 blue) {
    return set_light(real.GameControllerGetJoystick(pad), red, green, blue);
  };
  sdl.JoystickIsHaptic = [](SDL_Joystick* opened) {
    return joystick_of(opened) != nullptr ? 1 : 0;
  };
  sdl.HapticOpenFromJoystick = [](SDL_Joystick* opened) {
    return reinterpret_cast<SDL_Haptic*>(opened);
  };
  sdl.HapticRumbleSupported = [](SDL_Haptic* haptic) { return haptic != nullptr ? 1 : -1; };
  sdl.HapticRumbleInit = [](SDL_Haptic* haptic) { return haptic != nullptr ? 0 : -1; };
  sdl.HapticRumblePlay = play_haptic;
  sdl.HapticRumbleStop = [](SDL_Haptic* haptic) { return play_haptic(haptic, 0, 0); };
}

}  // namespace

void replace_joysticks(Sdl& sdl, Backend& backend) {
  backend.attach_joystick = attach_joystick;
  backend.detach_joystick = detach_joystick;
  backend.update_joysticks = real.JoystickUpdate;
  backend.post_battery = post_battery;
  backend.post_sensor = post_sensor;

  sdl.JoystickOpen = [](int index) { return updated(real.JoystickOpen(index)); };
  sdl.GameControllerOpen = [](int index) { return updated(real.GameControllerOpen(index)); };
  sdl.JoystickCurrentPowerLevel = [](SDL_Joystick* opened) {
    const Joystick* joystick = joystick_of(opened);
    return joystick != nullptr ? power_level(*joystick) : SDL_JOYSTICK_POWER_UNKNOWN;
  };
  sdl.SetHint = [](const char* name, const char* value) {
    note_hint(name, value);
    return real.SetHint(name, value);
  };
  sdl.SetHintWithPriority = [](const char* name, const char* value, SDL_HintPriority priority) {
    note_hint(name, value);
    return real.SetHintWithPriority(name, value, priority);
  };
  replace_sensors(sdl);
  replace_outputs(sdl);
}

}  // namespace retap::preload::sdl2
