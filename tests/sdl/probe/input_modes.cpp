#include <array>
#include <cstdio>
#include <string>

#include "probe.hpp"

namespace probe {
namespace {

void print_device_event(const SDL_Event& event) {
  switch (event.type) {
    case SDL_JOYDEVICEADDED:
      SDL_JoystickOpen(event.jdevice.which);
      std::printf("added %s\n", SDL_JoystickNameForIndex(event.jdevice.which));
      break;
    case SDL_CONTROLLERDEVICEADDED:
      SDL_GameControllerSetSensorEnabled(SDL_GameControllerOpen(event.cdevice.which),
                                         SDL_SENSOR_GYRO, SDL_TRUE);
      break;
    case SDL_CONTROLLERDEVICEREMOVED:
      std::puts("removed");
      break;
    case SDL_CONTROLLERBUTTONDOWN:
      std::printf("button %s of %d\n",
                  SDL_GameControllerGetStringForButton(
                      static_cast<SDL_GameControllerButton>(event.cbutton.button)),
                  event.cbutton.which);
      break;
    case SDL_CONTROLLERAXISMOTION:
      std::printf(
          "axis %s %d\n",
          SDL_GameControllerGetStringForAxis(static_cast<SDL_GameControllerAxis>(event.caxis.axis)),
          event.caxis.value);
      break;
    case SDL_CONTROLLERSENSORUPDATE:
      if (event.csensor.data[0] != 0) std::printf("gyro %.2f\n", event.csensor.data[0]);
      break;
    case SDL_JOYBUTTONDOWN:
      std::printf("joystick button %d\n", event.jbutton.button);
      break;
    case SDL_JOYHATMOTION:
      std::printf("hat %d\n", event.jhat.value);
      break;
    case SDL_JOYBATTERYUPDATED:
      std::printf("battery %d\n", event.jbattery.level);
      break;
    default:
      break;
  }
}

void print_event(const SDL_Event& event) {
  switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      std::printf("%s %s%s\n", event.type == SDL_KEYDOWN ? "down" : "up",
                  SDL_GetKeyName(event.key.keysym.sym), event.key.repeat != 0 ? " again" : "");
      break;
    case SDL_TEXTINPUT:
      std::printf("text %s at %u\n", event.text.text, event.text.timestamp);
      break;
    case SDL_MOUSEMOTION:
      std::printf("mouse %d,%d by %d,%d\n", event.motion.x, event.motion.y, event.motion.xrel,
                  event.motion.yrel);
      break;
    case SDL_MOUSEBUTTONDOWN:
      std::printf("click %d at %d,%d\n", event.button.button, event.button.x, event.button.y);
      break;
    case SDL_MOUSEWHEEL:
      std::printf("wheel %d\n", event.wheel.y);
      break;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_FOCUS_GAINED) std::puts("focus");
      if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) std::puts("blur");
      break;
    default:
      print_device_event(event);
  }
}

void print_events() {
  for (;; present()) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) print_event(event);
  }
}

void wait_for_events() {
  present();
  for (SDL_Event event; SDL_WaitEvent(&event) != 0;) {
    if (event.type == SDL_KEYDOWN) std::printf("woke at %u\n", SDL_GetTicks());
  }
}

void spin_on_events() {
  present();
  for (SDL_Event event;;) {
    if (SDL_PollEvent(&event) != 0 && event.type == SDL_KEYDOWN) print_event(event);
  }
}

void filter_and_watch() {
  SDL_SetEventFilter(
      [](void*, SDL_Event* event) {
        return event->type == SDL_KEYDOWN && event->key.keysym.sym == SDLK_x ? 0 : 1;
      },
      nullptr);
  SDL_AddEventWatch(
      [](void*, SDL_Event* event) {
        if (event->type == SDL_KEYDOWN) std::puts("watched");
        return 0;
      },
      nullptr);
  SDL_StopTextInput();
  SDL_EventState(SDL_KEYUP, SDL_DISABLE);
  print_events();
}

void print_state() {
  const Uint8* keys = SDL_GetKeyboardState(nullptr);
  SDL_GameController* pad = SDL_GameControllerOpen(0);
  SDL_Joystick* joystick = SDL_JoystickOpen(0);
  for (;; present()) {
    SDL_PumpEvents();
    SDL_Point mouse{};
    const Uint32 buttons = SDL_GetMouseState(&mouse.x, &mouse.y);
    std::printf("w=%d shift=%d mouse=%d,%d,%u b=%d leftx=%d hat=%d\n", keys[SDL_SCANCODE_W],
                SDL_GetModState() & KMOD_SHIFT, mouse.x, mouse.y, buttons,
                SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_B),
                SDL_GameControllerGetAxis(pad, SDL_CONTROLLER_AXIS_LEFTX),
                SDL_JoystickGetHat(joystick, 0));
  }
}

void wait_for_the_pad() {
  SDL_GameController* pad = SDL_GameControllerOpen(0);
  for (; SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_A) == 0; present())
    SDL_PumpEvents();
  std::printf("%d pad\n", SDL_NumJoysticks());
}

/// Adds up the gyro's reports, and says at each press what every way of reading it gives.
void follow_the_gyro() {
  SDL_GameController* pad = SDL_GameControllerOpen(0);
  SDL_GameControllerSetSensorEnabled(pad, SDL_SENSOR_GYRO, SDL_TRUE);
  const double rate = SDL_GameControllerGetSensorDataRate(pad, SDL_SENSOR_GYRO);
  for (double turned = 0;; present()) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (event.type == SDL_CONTROLLERSENSORUPDATE) turned += event.csensor.data[1] / rate;
      if (event.type != SDL_CONTROLLERBUTTONDOWN) continue;
      std::array<float, 3> plain{};
      std::array<float, 3> timed{};
      Uint64 time_us = 0;
      SDL_GameControllerGetSensorData(pad, SDL_SENSOR_GYRO, plain.data(), 3);
      SDL_GameControllerGetSensorDataWithTimestamp(pad, SDL_SENSOR_GYRO, &time_us, timed.data(), 3);
      std::printf("turned %.3f at %.0f Hz; %.2f and %.2f at %d us\n", turned, rate, plain[1],
                  timed[1], static_cast<int>(time_us));
    }
  }
}

void remap_the_joystick() {
  std::array<char, 33> guid{};
  SDL_JoystickGetGUIDString(SDL_JoystickGetDeviceGUID(0), guid.data(), guid.size());
  SDL_GameControllerAddMapping((guid.data() + std::string(",Own,start:b1,")).c_str());
  SDL_GameControllerOpen(0);
  print_events();
}

void send_outputs() {
  SDL_GameController* pad = SDL_GameControllerOpen(0);
  SDL_GameControllerRumble(pad, 0xffff, 0, 200);
  SDL_GameControllerSetLED(pad, 255, 0, 255);
  SDL_HapticRumblePlay(SDL_HapticOpenFromJoystick(SDL_GameControllerGetJoystick(pad)), 0.5, 30);
  present();
}

}  // namespace

Modes input_modes() {
  return {{"events", print_events},     {"wait", wait_for_events}, {"spin", spin_on_events},
          {"filter", filter_and_watch}, {"state", print_state},    {"outputs", send_outputs},
          {"pad", wait_for_the_pad},    {"gyro", follow_the_gyro}, {"remap", remap_the_joystick}};
}

}  // namespace probe
