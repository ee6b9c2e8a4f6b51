// The runtime's touch screens and touchpads, as SDL's events and state.

#include "sdl2/sdl2.hpp"

namespace retap::preload::sdl2 {
namespace {

using runtime::find_touch_screen;
using runtime::FingerChange;
using runtime::TouchScreen;

static_assert(sizeof(runtime::Finger) == sizeof(SDL_Finger) &&
              runtime::kMouseScreen == SDL_MOUSE_TOUCHID);

void post_finger(int screen, const FingerChange& change) {
  post({.tfinger = {.type = SDL_FINGERDOWN + static_cast<Uint32>(change.phase),
                    .touchId = screen,
                    .fingerId = change.finger.id,
                    .x = change.finger.x,
                    .y = change.finger.y,
                    .dx = change.moved_x,
                    .dy = change.moved_y,
                    .pressure = change.finger.pressure,
                    .windowID = runtime::touched_window()}});
}

SDL_TouchID screen_at(int index) {
  const auto& screens = runtime::touch_screens();
  return index >= 0 && index < std::ssize(screens) ? std::next(screens.begin(), index)->first : 0;
}

void replace_screens(Sdl& sdl) {
  sdl.GetNumTouchDevices = [] { return static_cast<int>(runtime::touch_screens().size()); };
  sdl.GetTouchDevice = screen_at;
  sdl.GetTouchName = [](int index) {
    const TouchScreen* screen = find_touch_screen(screen_at(index));
    return screen != nullptr ? screen->name.c_str() : nullptr;
  };
  sdl.GetTouchDeviceType = [](SDL_TouchID id) {
    return find_touch_screen(id) != nullptr ? SDL_TOUCH_DEVICE_DIRECT : SDL_TOUCH_DEVICE_INVALID;
  };
  sdl.GetNumTouchFingers = [](SDL_TouchID id) {
    const TouchScreen* screen = find_touch_screen(id);
    return screen != nullptr ? static_cast<int>(screen->fingers.size()) : 0;
  };
  sdl.GetTouchFinger = [](SDL_TouchID id, int index) -> SDL_Finger* {
    TouchScreen* screen = find_touch_screen(id);
    if (screen == nullptr || index < 0 || index >= std::ssize(screen->fingers)) return nullptr;
    return reinterpret_cast<SDL_Finger*>(&screen->fingers[index]);
  };
}

void post_touchpad(int instance, const FingerChange& change) {
  if (real.GameControllerFromInstanceID(instance) == nullptr) return;
  constexpr std::array<Uint32, 3> kTypes{SDL_CONTROLLERTOUCHPADDOWN, SDL_CONTROLLERTOUCHPADUP,
                                         SDL_CONTROLLERTOUCHPADMOTION};
  post({.ctouchpad = {.type = kTypes.at(static_cast<std::size_t>(change.phase)),
                      .which = instance,
                      .finger = static_cast<Sint32>(change.finger.id),
                      .x = change.finger.x,
                      .y = change.finger.y,
                      .pressure = change.finger.pressure}});
}

int touchpad_fingers(SDL_GameController* pad, int touchpad) {
  const runtime::Joystick* joystick = joystick_of(pad);
  return joystick != nullptr && touchpad == 0 ? static_cast<int>(joystick->model.fingers) : 0;
}

int read_touchpad(SDL_GameController* pad, int touchpad, int index, Uint8* state, float* x,
                  float* y, float* pressure) {
  if (index < 0 || index >= touchpad_fingers(pad, touchpad)) return unsupported();
  const runtime::Finger& finger = joystick_of(pad)->touchpad_fingers.at(index);
  set_result<Uint8>(state, finger.pressure > 0 ? SDL_PRESSED : SDL_RELEASED);
  set_result(x, finger.x);
  set_result(y, finger.y);
  set_result(pressure, finger.pressure);
  return 0;
}

}  // namespace

void replace_touch(Sdl& sdl, Backend& backend) {
  backend.post_finger = post_finger;
  backend.post_touchpad = post_touchpad;
  replace_screens(sdl);
  sdl.GameControllerGetNumTouchpads = [](SDL_GameController* pad) {
    return std::min(touchpad_fingers(pad, 0), 1);
  };
  sdl.GameControllerGetNumTouchpadFingers = touchpad_fingers;
  sdl.GameControllerGetTouchpadFinger = read_touchpad;
}

}  // namespace retap::preload::sdl2
