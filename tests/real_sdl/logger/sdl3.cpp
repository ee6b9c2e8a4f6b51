#include <SDL3/SDL.h>

#include <array>

#include "log.hpp"

namespace logger {
namespace {

std::vector<SDL_Window*> windows;
std::vector<SDL_JoystickID> joysticks;

long window_place(SDL_WindowID id) { return place_in(windows, SDL_GetWindowFromID(id)); }

void log_pad(SDL_Gamepad* pad) {
  log("pad", SDL_GetGamepadName(pad), "type", SDL_GetGamepadType(pad), "player",
      SDL_GetGamepadPlayerIndex(pad), "version", SDL_GetGamepadProductVersion(pad), "touchpads",
      SDL_GetNumGamepadTouchpads(pad), "sensors", SDL_GamepadHasSensor(pad, SDL_SENSOR_ACCEL),
      SDL_GamepadHasSensor(pad, SDL_SENSOR_GYRO));
  const auto button = [](int index) { return static_cast<SDL_GamepadButton>(index); };
  log("pad has", each(21, [&](int at) { return SDL_GamepadHasButton(pad, button(at)); }));
  log("pad state", each(21, [&](int at) { return SDL_GetGamepadButton(pad, button(at)); }),
      each(6, [&](int at) { return SDL_GetGamepadAxis(pad, static_cast<SDL_GamepadAxis>(at)); }));
}

void log_joystick(SDL_Joystick* stick) {
  std::array<char, 33> guid{};
  SDL_GUIDToString(SDL_GetJoystickGUID(stick), guid.data(), guid.size());
  const SDL_PropertiesID facts = SDL_GetJoystickProperties(stick);
  log("joystick", SDL_GetJoystickName(stick), guid.data(), "ids", SDL_GetJoystickVendor(stick),
      SDL_GetJoystickProduct(stick), SDL_GetJoystickProductVersion(stick), "type",
      SDL_GetJoystickType(stick), "power", SDL_GetJoystickPowerInfo(stick, nullptr), "outputs",
      SDL_GetBooleanProperty(facts, SDL_PROP_JOYSTICK_CAP_RUMBLE_BOOLEAN, false),
      SDL_GetBooleanProperty(facts, SDL_PROP_JOYSTICK_CAP_RGB_LED_BOOLEAN, false));
  const int axes = SDL_GetNumJoystickAxes(stick);
  log("joystick state", each(axes, [&](int at) { return SDL_GetJoystickAxis(stick, at); }),
      each(SDL_GetNumJoystickButtons(stick),
           [&](int at) { return SDL_GetJoystickButton(stick, at); }),
      each(SDL_GetNumJoystickHats(stick), [&](int at) { return SDL_GetJoystickHat(stick, at); }));
  log("joystick rest", each(axes, [&](int at) {
        Sint16 rest = 0;
        SDL_GetJoystickAxisInitialState(stick, at, &rest);
        return rest;
      }));
}

void log_devices() {
  int count = 0;
  SDL_TouchID* screens = SDL_GetTouchDevices(&count);
  for (int index = 0; index < count; ++index) {
    int down = 0;
    SDL_Finger** fingers = SDL_GetTouchFingers(screens[index], &down);
    log("screen", SDL_GetTouchDeviceName(screens[index]), "type",
        SDL_GetTouchDeviceType(screens[index]), "fingers",
        each(down, [&](int finger) { return SDL_lroundf(100 * fingers[finger]->x); }));
    SDL_free(fingers);
  }
  SDL_free(screens);
  SDL_JoystickID* ids = SDL_GetJoysticks(&count);
  for (int index = 0; index < count; ++index) {
    log("device", index, "virtual", SDL_IsJoystickVirtual(ids[index]));
    log_joystick(SDL_GetJoystickFromID(ids[index]));
    if (SDL_Gamepad* pad = SDL_GetGamepadFromID(ids[index])) log_pad(pad);
  }
  SDL_free(ids);
}

void log_queries() {
  const std::vector<int> keys = layout_keys();
  log("keycodes", each(static_cast<int>(keys.size()), [&](int at) {
        return SDL_GetKeyFromScancode(static_cast<SDL_Scancode>(keys[at]), 0, true);
      }));
  log("shifted", each(36, [](int at) {
        return SDL_GetKeyFromScancode(static_cast<SDL_Scancode>(4 + at), SDL_KMOD_LSHIFT, false);
      }));
  log("keyboard", place_in(windows, SDL_GetKeyboardFocus()), "mod", SDL_GetModState(), "shift",
      SDL_GetKeyboardState(nullptr)[SDL_SCANCODE_LSHIFT], "z is",
      SDL_GetScancodeFromKey(SDLK_Z, nullptr));
  SDL_FPoint at{};
  const Uint32 buttons = SDL_GetMouseState(&at.x, &at.y);
  log("mouse", place_in(windows, SDL_GetMouseFocus()), "at", at.x, at.y, "buttons", buttons);
  log("window flags", each(2, [](int index) {
        return SDL_GetWindowFlags(windows[index]) &
               (SDL_WINDOW_INPUT_FOCUS | SDL_WINDOW_MOUSE_FOCUS | SDL_WINDOW_HIDDEN);
      }));
  log_devices();
  log("end of queries");
}

void log_device_event(const SDL_Event& event) {
  const long which = place_in(joysticks, event.jdevice.which);
  switch (event.type) {
    case SDL_EVENT_JOYSTICK_ADDED:
      joysticks.push_back(SDL_GetJoystickID(SDL_OpenJoystick(event.jdevice.which)));
      return;
    case SDL_EVENT_GAMEPAD_ADDED:
      SDL_OpenGamepad(event.gdevice.which);
      return;
    case SDL_EVENT_JOYSTICK_AXIS_MOTION:
      return log("joy axis", which, event.jaxis.axis, event.jaxis.value);
    case SDL_EVENT_JOYSTICK_HAT_MOTION:
      return log("joy hat", which, event.jhat.hat, event.jhat.value);
    case SDL_EVENT_JOYSTICK_BUTTON_DOWN:
    case SDL_EVENT_JOYSTICK_BUTTON_UP:
      return log("joy button", which, event.jbutton.button, event.jbutton.down);
    case SDL_EVENT_GAMEPAD_AXIS_MOTION:
      return log("pad axis", which, event.gaxis.axis, event.gaxis.value);
    case SDL_EVENT_GAMEPAD_BUTTON_DOWN:
    case SDL_EVENT_GAMEPAD_BUTTON_UP:
      return log("pad button", which, event.gbutton.button, event.gbutton.down);
    case SDL_EVENT_GAMEPAD_TOUCHPAD_DOWN:
    case SDL_EVENT_GAMEPAD_TOUCHPAD_MOTION:
    case SDL_EVENT_GAMEPAD_TOUCHPAD_UP:
      return log("touchpad", event.type - SDL_EVENT_GAMEPAD_TOUCHPAD_DOWN, which,
                 event.gtouchpad.touchpad, event.gtouchpad.finger, event.gtouchpad.x,
                 event.gtouchpad.y, event.gtouchpad.pressure);
    default:
      // The other events of a window are the window manager's business.
      if (event.type > SDL_EVENT_WINDOW_LAST) log("event", event.type);
  }
}

void log_event(const SDL_Event& event) {
  switch (event.type) {
    case SDL_EVENT_KEY_DOWN:
    case SDL_EVENT_KEY_UP:
      return log("key", event.key.scancode, event.key.down, "repeat", event.key.repeat, "sym",
                 event.key.key, "mod", event.key.mod, "in", window_place(event.key.windowID), "raw",
                 event.key.raw, "of", event.key.which);
    case SDL_EVENT_TEXT_INPUT:
      return log("text", event.text.text, "in", window_place(event.text.windowID));
    case SDL_EVENT_MOUSE_MOTION:
      return log("motion", event.motion.x, event.motion.y, "by", event.motion.xrel,
                 event.motion.yrel, "buttons", event.motion.state, "of", event.motion.which, "in",
                 window_place(event.motion.windowID));
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
    case SDL_EVENT_MOUSE_BUTTON_UP:
      return log("click", event.button.button, event.button.down, "clicks", event.button.clicks,
                 "at", event.button.x, event.button.y, "of", event.button.which, "in",
                 window_place(event.button.windowID));
    case SDL_EVENT_MOUSE_WHEEL:
      return log("wheel", event.wheel.x, event.wheel.y, event.wheel.direction, "at",
                 event.wheel.mouse_x, event.wheel.mouse_y, "of", event.wheel.which, "in",
                 window_place(event.wheel.windowID));
    case SDL_EVENT_FINGER_DOWN:
    case SDL_EVENT_FINGER_UP:
    case SDL_EVENT_FINGER_MOTION:
      return log("finger", event.type - SDL_EVENT_FINGER_DOWN,
                 finger_place(static_cast<std::int64_t>(event.tfinger.fingerID)), event.tfinger.x,
                 event.tfinger.y, "by", event.tfinger.dx, event.tfinger.dy, event.tfinger.pressure,
                 "in", window_place(event.tfinger.windowID));
    case SDL_EVENT_WINDOW_MOUSE_ENTER:
    case SDL_EVENT_WINDOW_MOUSE_LEAVE:
    case SDL_EVENT_WINDOW_FOCUS_GAINED:
    case SDL_EVENT_WINDOW_FOCUS_LOST:
      return log(kWindowEvents.at(event.type - SDL_EVENT_WINDOW_MOUSE_ENTER),
                 window_place(event.window.windowID));
    default:
      return log_device_event(event);
  }
}

/// Returns whether to go on.
bool obey(SDL_Scancode key) {
  is_logging = is_logging || key == SDL_SCANCODE_F1;
  if (key == SDL_SCANCODE_F1) log_queries();
  if (key == SDL_SCANCODE_F2) SDL_HideWindow(windows[1]);
  if (key == SDL_SCANCODE_F3) SDL_RaiseWindow(windows[0]);
  return key != SDL_SCANCODE_ESCAPE;
}

}  // namespace
}  // namespace logger

int main(int count, char** arguments) {
  using namespace logger;
  file.open(arguments[1]);
  file.precision(4);  // a take keeps a finger's place in millionths
  is_logging = count > 2;
  // So that only the distance decides, however busy the machine is.
  SDL_SetHint(SDL_HINT_MOUSE_DOUBLE_CLICK_TIME, "1000000");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  if (!SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMEPAD)) return 1;
  windows = {SDL_CreateWindow("first", 200, 100, 0), SDL_CreateWindow("second", 100, 50, 0)};
  for (SDL_Window* window : windows) SDL_StartTextInput(window);
  SDL_GetWindowSurface(windows[0]);
  for (bool is_first = true;; is_first = false) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
      log_event(event);
      if (event.type == SDL_EVENT_KEY_UP && !obey(event.key.scancode)) return 0;
    }
    SDL_UpdateWindowSurface(windows[0]);
    if (is_first) file << "ready" << std::endl;
    SDL_Delay(10);
  }
}
