#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "retap/control.hpp"
#include "retap/fixed.hpp"

namespace retap::preload {

/// A device as SDL's joystick functions show it.
struct JoystickState {
  std::vector<std::int16_t> axes;
  std::vector<std::uint8_t> buttons;
  std::vector<std::uint8_t> hats;
};

/// A control that is not in `values` is at rest.
JoystickState joystick_state(DeviceKind kind, const std::map<Control, Fixed>& values);

/// A pad is laid out as Linux shows an Xbox pad, which is what games with no mapping expect.
inline constexpr const char* kPadMapping =
    "a:b0,b:b1,x:b2,y:b3,leftshoulder:b4,rightshoulder:b5,back:b6,start:b7,guide:b8,leftstick:b9,"
    "rightstick:b10,misc1:b11,paddle1:b12,paddle2:b13,paddle3:b14,paddle4:b15,touchpad:b16,"
    "leftx:a0,lefty:a1,lefttrigger:a2,rightx:a3,righty:a4,righttrigger:a5,"
    "dpup:h0.1,dpright:h0.2,dpdown:h0.4,dpleft:h0.8,";

}  // namespace retap::preload
