#define SDL_DISABLE_IMMINTRIN_H
#include <SDL.h>

#include <array>

#include "log.hpp"

namespace logger {
namespace {

std::vector<SDL_Window*> windows;
std::vector<SDL_JoystickID> joysticks;

long window_place(Uint32 id) { return place_in(windows, SDL_GetWindowFromID(id)); }

void log_pad(SDL_GameController* pad) {
  log("pad", SDL_GameControllerName(pad), "type", SDL_GameControllerGetType(pad), "player",
      SDL_GameControllerGetPlayerIndex(pad), "version", SDL_GameControllerGetProductVersion(pad),
      "touchpads", SDL_GameControllerGetNumTouchpads(pad), "sensors",
      SDL_GameControllerHasSensor(pad, SDL_SENSOR_ACCEL),
      SDL_GameControllerHasSensor(pad, SDL_SENSOR_GYRO));
  const auto button = [](int index) { return static_cast<SDL_GameControllerButton>(index); };
  log("pad has", each(21, [&](int at) { return SDL_GameControllerHasButton(pad, button(at)); }));
  log("pad state", each(21, [&](int at) { return SDL_GameControllerGetButton(pad, button(at)); }),
      each(6, [&](int at) {
        return SDL_GameControllerGetAxis(pad, static_cast<SDL_GameControllerAxis>(at));
      }));
}

void log_joystick(SDL_Joystick* stick) {
  std::array<char, 33> guid{};
  SDL_JoystickGetGUIDString(SDL_JoystickGetGUID(stick), guid.data(), guid.size());
  log("joystick", SDL_JoystickName(stick), guid.data(), "ids", SDL_JoystickGetVendor(stick),
      SDL_JoystickGetProduct(stick), SDL_JoystickGetProductVersion(stick), "type",
      SDL_JoystickGetType(stick), "power", SDL_JoystickCurrentPowerLevel(stick), "outputs",
      SDL_JoystickHasRumble(stick), SDL_JoystickHasLED(stick));
  const int axes = SDL_JoystickNumAxes(stick);
  log("joystick state", each(axes, [&](int at) { return SDL_JoystickGetAxis(stick, at); }),
      each(SDL_JoystickNumButtons(stick), [&](int at) { return SDL_JoystickGetButton(stick, at); }),
      each(SDL_JoystickNumHats(stick), [&](int at) { return SDL_JoystickGetHat(stick, at); }));
  log("joystick rest", each(axes, [&](int at) {
        Sint16 rest = 0;
        SDL_JoystickGetAxisInitialState(stick, at, &rest);
        return rest;
      }));
}

void log_queries() {
  const std::vector<int> keys = layout_keys();
  log("keycodes", each(static_cast<int>(keys.size()), [&](int at) {
        return SDL_GetKeyFromScancode(static_cast<SDL_Scancode>(keys[at]));
      }));
  log("keyboard", place_in(windows, SDL_GetKeyboardFocus()), "mod", SDL_GetModState(), "shift",
      SDL_GetKeyboardState(nullptr)[SDL_SCANCODE_LSHIFT], "z is", SDL_GetScancodeFromKey(SDLK_z));
  SDL_Point at{};
  const Uint32 buttons = SDL_GetMouseState(&at.x, &at.y);
  log("mouse", place_in(windows, SDL_GetMouseFocus()), "at", at.x, at.y, "buttons", buttons);
  log("window flags", each(2, [](int index) {
        return SDL_GetWindowFlags(windows[index]) &
               (SDL_WINDOW_INPUT_FOCUS | SDL_WINDOW_MOUSE_FOCUS | SDL_WINDOW_HIDDEN);
      }));
  for (int index = 0; index < SDL_GetNumTouchDevices(); ++index) {
    const SDL_TouchID screen = SDL_GetTouchDevice(index);
    log("screen", SDL_GetTouchName(index), "type", SDL_GetTouchDeviceType(screen), "fingers",
        each(SDL_GetNumTouchFingers(screen),
             [&](int finger) { return SDL_lroundf(100 * SDL_GetTouchFinger(screen, finger)->x); }));
  }
  for (int index = 0; index < SDL_NumJoysticks(); ++index) {
    const SDL_JoystickID id = SDL_JoystickGetDeviceInstanceID(index);
    log("device", index, "virtual", SDL_JoystickIsVirtual(index));
    log_joystick(SDL_JoystickFromInstanceID(id));
    if (SDL_GameController* pad = SDL_GameControllerFromInstanceID(id)) log_pad(pad);
  }
  log("end of queries");
}

void log_device_event(const SDL_Event& event) {
  const long which = place_in(joysticks, event.jdevice.which);
  switch (event.type) {
    case SDL_JOYDEVICEADDED:
      joysticks.push_back(SDL_JoystickInstanceID(SDL_JoystickOpen(event.jdevice.which)));
      return;
    case SDL_CONTROLLERDEVICEADDED:
      SDL_GameControllerOpen(event.cdevice.which);
      return;
    case SDL_MULTIGESTURE:
      return;  // retap makes none
    case SDL_JOYAXISMOTION:
      return log("joy axis", which, event.jaxis.axis, event.jaxis.value);
    case SDL_JOYHATMOTION:
      return log("joy hat", which, event.jhat.hat, event.jhat.value);
    case SDL_JOYBUTTONDOWN:
    case SDL_JOYBUTTONUP:
      return log("joy button", which, event.jbutton.button, event.jbutton.state);
    case SDL_CONTROLLERAXISMOTION:
      return log("pad axis", which, event.caxis.axis, event.caxis.value);
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
      return log("pad button", which, event.cbutton.button, event.cbutton.state);
    case SDL_CONTROLLERTOUCHPADDOWN:
    case SDL_CONTROLLERTOUCHPADMOTION:
    case SDL_CONTROLLERTOUCHPADUP:
      return log("touchpad", event.type - SDL_CONTROLLERTOUCHPADDOWN, which,
                 event.ctouchpad.touchpad, event.ctouchpad.finger, event.ctouchpad.x,
                 event.ctouchpad.y, event.ctouchpad.pressure);
    default:
      return log("event", event.type);
  }
}

void log_event(const SDL_Event& event) {
  switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      return log("key", event.key.keysym.scancode, event.key.state, "repeat", event.key.repeat,
                 "sym", event.key.keysym.sym, "mod", event.key.keysym.mod, "in",
                 window_place(event.key.windowID));
    case SDL_TEXTINPUT:
      return log("text", event.text.text, "in", window_place(event.text.windowID));
    case SDL_MOUSEMOTION:
      return log("motion", event.motion.x, event.motion.y, "by", event.motion.xrel,
                 event.motion.yrel, "buttons", event.motion.state, "of", event.motion.which, "in",
                 window_place(event.motion.windowID));
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      return log("click", event.button.button, event.button.state, "clicks", event.button.clicks,
                 "at", event.button.x, event.button.y, "of", event.button.which, "in",
                 window_place(event.button.windowID));
    case SDL_MOUSEWHEEL:
      return log("wheel", event.wheel.x, event.wheel.y, event.wheel.preciseX, event.wheel.preciseY,
                 event.wheel.direction, "of", event.wheel.which, "in",
                 window_place(event.wheel.windowID));
    case SDL_FINGERDOWN:
    case SDL_FINGERUP:
    case SDL_FINGERMOTION:
      return log("finger", event.type - SDL_FINGERDOWN, finger_place(event.tfinger.fingerId),
                 event.tfinger.x, event.tfinger.y, "by", event.tfinger.dx, event.tfinger.dy,
                 event.tfinger.pressure, "in", window_place(event.tfinger.windowID));
    case SDL_WINDOWEVENT:
      // The others are the window manager's business.
      if (event.window.event >= SDL_WINDOWEVENT_ENTER &&
          event.window.event <= SDL_WINDOWEVENT_FOCUS_LOST) {
        log(kWindowEvents.at(event.window.event - SDL_WINDOWEVENT_ENTER),
            window_place(event.window.windowID));
      }
      return;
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
  if (SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMECONTROLLER) != 0) return 1;
  windows = {SDL_CreateWindow("first", 0, 0, 200, 100, 0),
             SDL_CreateWindow("second", 0, 0, 100, 50, 0)};
  SDL_GetWindowSurface(windows[0]);
  for (bool is_first = true;; is_first = false) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      log_event(event);
      if (event.type == SDL_KEYUP && !obey(event.key.keysym.scancode)) return 0;
    }
    SDL_UpdateWindowSurface(windows[0]);
    if (is_first) file << "ready" << std::endl;
    SDL_Delay(10);
  }
}
