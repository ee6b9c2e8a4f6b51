#pragma once

#include <linux/input.h>

#include "evdev/description.hpp"

// Synthetic devices, laid out as the kernel's drivers lay out such hardware.
namespace retap::test {

/// It has the ids of a wired Xbox 360 pad, so SDL's database knows it.
inline EvdevDescription model_pad() {
  const EvdevAxis stick{.min = -32768, .max = 32767};
  const EvdevAxis trigger{.max = 255};
  const EvdevAxis hat{.min = -1, .max = 1};
  return {.name = "Test Pad",
          .bus = BUS_USB,
          .vendor = 0x045e,
          .product = 0x028e,
          .version = 0x0114,
          .keys = {BTN_A, BTN_B, BTN_X, BTN_Y, BTN_TL, BTN_TR, BTN_SELECT, BTN_START, BTN_MODE,
                   BTN_THUMBL, BTN_THUMBR},
          .absolute = {{ABS_X, stick},
                       {ABS_Y, stick},
                       {ABS_Z, trigger},
                       {ABS_RX, stick},
                       {ABS_RY, stick},
                       {ABS_RZ, trigger},
                       {ABS_HAT0X, hat},
                       {ABS_HAT0Y, hat}}};
}

inline EvdevDescription model_sensors() {
  const EvdevAxis accel{.min = -32768, .max = 32767, .resolution = 8192};
  const EvdevAxis gyro{.min = -2097152, .max = 2097152, .resolution = 1024};
  EvdevDescription sensors = model_pad();
  sensors.name += " Motion Sensors";
  sensors.properties = {INPUT_PROP_ACCELEROMETER};
  sensors.keys = {};
  sensors.absolute = {{ABS_X, accel}, {ABS_Y, accel}, {ABS_Z, accel},
                      {ABS_RX, gyro}, {ABS_RY, gyro}, {ABS_RZ, gyro}};
  return sensors;
}

inline EvdevDescription model_keyboard() {
  EvdevDescription keyboard{.name = "Test Keyboard", .bus = BUS_USB, .vendor = 1, .product = 1};
  for (std::uint16_t key = KEY_ESC; key <= KEY_KPDOT; ++key) keyboard.keys.insert(key);
  return keyboard;
}

/// Like many a wireless receiver, it has a keyboard's keys too.
inline EvdevDescription model_mouse() {
  EvdevDescription mouse = model_keyboard();
  mouse.name = "Test Mouse";
  mouse.product = 2;
  mouse.keys.insert({BTN_LEFT, BTN_RIGHT});
  mouse.relative = {REL_X, REL_Y, REL_WHEEL};
  return mouse;
}

}  // namespace retap::test
