#include "input/joysticks.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>

#include "input/events.hpp"
#include "input/inbox.hpp"
#include "input/layouts.hpp"
#include "libc/lasting.hpp"
#include "sdl/real.hpp"

namespace retap::preload {
namespace {

struct Joystick {
  DeviceId device;
  SDL_JoystickID instance = -1;
  std::map<Control, Fixed> values{};
  SDL_JoystickPowerLevel power = SDL_JOYSTICK_POWER_WIRED;
};

using Joysticks = std::map<DeviceId, Joystick>;

bool wants_background_events = false;

/// SDL calls this as it updates a joystick that the game has open.
void write_state(void* data) {
  const auto& joystick = *static_cast<const Joystick*>(data);
  SDL_Joystick* opened = real.JoystickFromInstanceID(joystick.instance);
  const bool heard = has_focus() || wants_background_events;
  const JoystickState state =
      joystick_state(joystick.device.kind, heard ? joystick.values : std::map<Control, Fixed>{});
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
  real.GameControllerAddMapping((guid + ",retap pad," + kPadMapping).c_str());
}

void attach(Joystick& joystick) {
  if (joystick.instance >= 0 || real.WasInit(SDL_INIT_JOYSTICK) == 0) {
    return;
  }
  const bool is_pad = joystick.device.kind == DeviceKind::pad;
  const JoystickState state = joystick_state(joystick.device.kind, {});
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
      // Only so that SDL says the device has them: outputs.cpp takes the calls.
      .Rumble = [](void*, Uint16, Uint16) { return 0; },
      .SetLED = [](void*, Uint8, Uint8, Uint8) { return 0; }};
  if (is_pad) map_pads_as_controllers();
  joystick.instance = real.JoystickGetDeviceInstanceID(real.JoystickAttachVirtualEx(&description));
}

Joystick& plug(DeviceId device) {
  Joystick& joystick = lasting<Joysticks>().try_emplace(device, Joystick{device}).first->second;
  attach(joystick);
  return joystick;
}

void unplug(DeviceId device) {
  const SDL_JoystickID instance = instance_of(device);
  for (int index = real.NumJoysticks() - 1; index >= 0; --index) {
    if (real.JoystickGetDeviceInstanceID(index) == instance) {
      real.JoystickDetachVirtual(index);
    }
  }
  lasting<Joysticks>().erase(device);
}

/// The steps are those of SDL's own drivers.
SDL_JoystickPowerLevel power_level(int percent) {
  if (percent <= 20) {
    return percent <= 5 ? SDL_JOYSTICK_POWER_EMPTY : SDL_JOYSTICK_POWER_LOW;
  }
  return percent <= 70 ? SDL_JOYSTICK_POWER_MEDIUM : SDL_JOYSTICK_POWER_FULL;
}

void set_battery(Joystick& joystick, int percent) {
  joystick.power = power_level(percent);
  if (real.JoystickFromInstanceID(joystick.instance) != nullptr) {
    post({.jbattery = {
              .type = SDL_JOYBATTERYUPDATED, .which = joystick.instance, .level = joystick.power}});
  }
}

void note_hint(const char* name, const char* value) {
  if (name != nullptr && std::string_view(name) == SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS) {
    wants_background_events = value != nullptr && *value == '1';
  }
}

/// SDL takes the first state that it sees for the resting one.
template <typename Opened>
Opened* updated(Opened* opened) {
  real.JoystickUpdate();
  return opened;
}

}  // namespace

void apply_to_joystick(const Sample& sample) {
  if (sample.kind == SampleKind::unplug) {
    unplug(sample.device);
    return;
  }
  Joystick& joystick = plug(sample.device);
  if (sample.kind == SampleKind::value) {
    joystick.values[sample.control] = sample.value;
  } else if (sample.kind == SampleKind::gap) {
    joystick.values.clear();
  } else if (sample.kind == SampleKind::battery) {
    set_battery(joystick, sample.raw);
  }
  real.JoystickUpdate();
}

void attach_joysticks() {
  if (real.WasInit(SDL_INIT_JOYSTICK) == 0) {
    return;
  }
  // Many games count the joysticks once, before they first ask for events.
  for (const Sample& sample : peek_samples()) {
    const bool is_joystick =
        sample.device.kind == DeviceKind::pad || sample.device.kind == DeviceKind::joy;
    if (is_joystick && (sample.kind == SampleKind::present || sample.kind == SampleKind::plug)) {
      lasting<Joysticks>().try_emplace(sample.device, Joystick{sample.device});
    }
  }
  for (auto& [device, joystick] : lasting<Joysticks>()) {
    attach(joystick);
  }
}

void forget_attached_joysticks() {
  for (auto& [device, joystick] : lasting<Joysticks>()) {
    joystick.instance = -1;
  }
}

void show_joysticks_focus() { real.JoystickUpdate(); }

std::optional<DeviceId> device_of(SDL_Joystick* joystick) {
  const SDL_JoystickID instance = real.JoystickInstanceID(joystick);
  for (const auto& [device, attached] : lasting<Joysticks>()) {
    if (instance >= 0 && attached.instance == instance) {
      return device;
    }
  }
  return std::nullopt;
}

SDL_JoystickID instance_of(DeviceId device) {
  const auto found = lasting<Joysticks>().find(device);
  return found != lasting<Joysticks>().end() ? found->second.instance : -1;
}

void replace_joysticks(Sdl& sdl) {
  sdl.JoystickOpen = [](int index) { return updated(real.JoystickOpen(index)); };
  sdl.GameControllerOpen = [](int index) { return updated(real.GameControllerOpen(index)); };
  sdl.JoystickCurrentPowerLevel = [](SDL_Joystick* joystick) {
    const std::optional<DeviceId> device = device_of(joystick);
    return device ? lasting<Joysticks>().at(*device).power : SDL_JOYSTICK_POWER_UNKNOWN;
  };
  sdl.SetHint = [](const char* name, const char* value) {
    note_hint(name, value);
    return real.SetHint(name, value);
  };
  sdl.SetHintWithPriority = [](const char* name, const char* value, SDL_HintPriority priority) {
    note_hint(name, value);
    return real.SetHintWithPriority(name, value, priority);
  };
}

}  // namespace retap::preload
