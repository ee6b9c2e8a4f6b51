// The runtime's touch screens and touchpads, as SDL's events and state.

#include "sdl3/sdl3.hpp"

namespace retap::preload::sdl3 {
namespace {

using runtime::Finger;
using runtime::FingerChange;
using runtime::TouchScreen;

TouchScreen* screen_with(std::uint64_t id) {
  return runtime::find_touch_screen(static_cast<std::int64_t>(id));
}

void post_finger(int screen, const FingerChange& change) {
  const Finger& finger = change.finger;
  post(FingerEvent{{kFingerDown + static_cast<std::uint32_t>(change.phase)},
                   screen,
                   finger.id,
                   finger.x,
                   finger.y,
                   change.moved_x,
                   change.moved_y,
                   finger.pressure,
                   runtime::touched_window()});
}

std::uint64_t* list_screens(int* count) {
  const auto& screens = runtime::touch_screens();
  auto* ids = static_cast<std::uint64_t*>(real.calloc(screens.size() + 1, sizeof(std::uint64_t)));
  std::ranges::transform(screens, ids, [](const auto& entry) { return entry.first; });
  set_result(count, static_cast<int>(screens.size()));
  return ids;
}

/// One block that the game frees: the pointers, a null, and then the fingers.
Finger** list_fingers(std::uint64_t id, int* count) {
  const TouchScreen* screen = screen_with(id);
  const std::size_t size = screen != nullptr ? screen->fingers.size() : 0;
  set_result(count, static_cast<int>(size));
  if (screen == nullptr) return nullptr;
  auto** list = static_cast<Finger**>(real.calloc(size + 1, sizeof(void*) + sizeof(Finger)));
  auto* fingers = reinterpret_cast<Finger*>(list + size + 1);
  for (std::size_t index = 0; index < size; ++index)
    list[index] = &(fingers[index] = screen->fingers[index]);
  return list;
}

void post_touchpad(int instance, const FingerChange& change) {
  if (real.GetGamepadFromID(instance) == nullptr) return;
  constexpr std::array kTypes{kGamepadTouchpadDown, kGamepadTouchpadUp, kGamepadTouchpadMotion};
  const Finger& finger = change.finger;
  post(TouchpadEvent{{kTypes.at(static_cast<std::size_t>(change.phase))},
                     static_cast<Id>(instance),
                     0,
                     static_cast<std::int32_t>(finger.id),
                     finger.x,
                     finger.y,
                     finger.pressure});
}

int touchpad_fingers(Gamepad* pad, int touchpad) {
  const runtime::Joystick* joystick = joystick_of(pad);
  return joystick != nullptr && touchpad == 0 ? static_cast<int>(joystick->model.fingers) : 0;
}

bool read_touchpad(Gamepad* pad, int touchpad, int index, bool* down, float* x, float* y,
                   float* pressure) {
  if (index < 0 || index >= touchpad_fingers(pad, touchpad)) return fail_with("No such finger");
  const Finger& finger = joystick_of(pad)->touchpad_fingers.at(index);
  set_result(down, finger.pressure > 0);
  set_result(x, finger.x);
  set_result(y, finger.y);
  set_result(pressure, finger.pressure);
  return true;
}

}  // namespace

void replace_touch(Sdl& sdl, Backend& backend) {
  backend.post_finger = post_finger;
  backend.post_touchpad = post_touchpad;

  sdl.GetTouchDevices = list_screens;
  sdl.GetTouchDeviceName = [](std::uint64_t id) {
    return screen_with(id) != nullptr ? screen_with(id)->name.c_str() : nullptr;
  };
  sdl.GetTouchDeviceType = [](std::uint64_t id) -> int {
    return screen_with(id) != nullptr ? kTouchScreen : kNoTouchDevice;
  };
  sdl.GetTouchFingers = list_fingers;
  sdl.GetNumGamepadTouchpads = [](Gamepad* pad) { return std::min(touchpad_fingers(pad, 0), 1); };
  sdl.GetNumGamepadTouchpadFingers = touchpad_fingers;
  sdl.GetGamepadTouchpadFinger = read_touchpad;
}

}  // namespace retap::preload::sdl3
