#include <SDL_gamecontroller.h>
#include <SDL_keyboard.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "retap/control.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

Control first_part(const std::string& name) { return parse_control(name).value().parts[0]; }

TEST(ControlNames, KeysAreSdlsScancodeNames) {
  int named = 0;
  for (int scancode = 0; scancode < kKeys; ++scancode) {
    std::string name = lower_case(SDL_GetScancodeName(static_cast<SDL_Scancode>(scancode)));
    if (name.empty() || scancode == SDL_SCANCODE_RETURN2) continue;
    std::ranges::replace(name, ' ', '_');
    EXPECT_EQ(control_name({DeviceKind::key}, key_control(scancode)), "key." + name);
    ++named;
  }
  EXPECT_GT(named, 200);
}

TEST(ControlNames, PadControlsAreSdlsInSdlsOrder) {
  for (int i = 0; i <= SDL_CONTROLLER_BUTTON_TOUCHPAD; ++i) {
    const std::string name =
        SDL_GameControllerGetStringForButton(static_cast<SDL_GameControllerButton>(i));
    EXPECT_EQ(first_part("pad." + name), nth(Control::pad_a, i));
  }
  for (int i = 0; i < SDL_CONTROLLER_AXIS_MAX; ++i) {
    const std::string name =
        SDL_GameControllerGetStringForAxis(static_cast<SDL_GameControllerAxis>(i));
    EXPECT_EQ(first_part("pad." + name), nth(Control::pad_leftx, i));
  }
}

TEST(ControlNames, EveryNameReadsBackAsItself) {
  const std::vector<std::string> names = all_control_names();
  EXPECT_EQ(names.size(), 48 + kJoyButtons + kJoyAxes + 4 * kJoyHats + kKeys + kKeyCodes +
                              kPadExtras + 11 + 8 + 16 + 4 + 8 * (1 + kJoyHats) +
                              4 * (kFingers + kPadFingers) + 2);
  for (const std::string& name : names) EXPECT_EQ(control_name(parse_control(name).value()), name);
}

TEST(ControlNames, AliasesCaseAndNumbersLeadToOneName) {
  EXPECT_EQ(first_part("key.equals"), key_control(SDL_SCANCODE_EQUALS));
  EXPECT_EQ(first_part("key.nonushash"), key_control(SDL_SCANCODE_NONUSHASH));
  EXPECT_EQ(first_part("key.keypad_at"), key_control(SDL_SCANCODE_KP_AT));
  EXPECT_EQ(first_part("key.return"), key_control(SDL_SCANCODE_RETURN));
  EXPECT_EQ(first_part("key.scancode44"), key_control(SDL_SCANCODE_SPACE));
  EXPECT_EQ(control_name(parse_control("PAD1.A").value()), "pad.a");
  EXPECT_EQ(control_name(parse_control("Pad2.LStick:Down_Right").value()),
            "pad2.lstick:down_right");
  EXPECT_EQ(first_part("joy2.hat1_left"), nth(Control::first_joy_hat, 6));
}

TEST(ControlNames, AnyFourButtonsHaveDirections) {
  for (const char* name : {"key.w+a+s+d:down_right", "key2.scancode87+keypad_:+-+/:up"})
    EXPECT_EQ(control_name(parse_control(name).value()), name);
  EXPECT_EQ(first_part("key.w+a+s+d:left"), key_control(SDL_SCANCODE_W));
  EXPECT_EQ(parse_control("pad.dpup+dpleft+dpdown+dpright:up"), parse_control("pad.dpad:up"));
}

TEST(ControlNames, NearMissesAreUnknown) {
  for (const char* name : {"",
                           "pad",
                           "pad.",
                           ".a",
                           "pad0.a",
                           "pad17.a",
                           "pad-1.a",
                           "pad.left",
                           "mouse.a",
                           "pad.a:up",
                           "pad.lstick:",
                           "mouse.move:up",
                           "mouse.wheel:up_left",
                           "pad.dpad",
                           "joy.hat4:up",
                           "key.w+a+s:up",
                           "key.w+a+s+w:up",
                           "key.w+a+s+:up",
                           "pad.a+b+x+leftx:up",
                           "joy.button128",
                           "joy.button",
                           "joy.button-1",
                           "joy.hat4_up",
                           "joy.hat0",
                           "pad.button1",
                           "pad.extra128",
                           "mouse.x0",
                           "mouse.x14",
                           "key.code768"}) {
    EXPECT_EQ(parse_control(name), std::nullopt) << name;
  }
}

TEST(ControlNames, AnUnknownNameIsOfferedTheNearestOnItsDevice) {
  EXPECT_EQ(unknown_control("pad2.lstik"),
            R"(unknown control "pad2.lstik"; did you mean "pad2.lstick"?)");
  EXPECT_THAT(unknown_control("key.lshift"), testing::HasSubstr("\"key.left_shift\""));
  EXPECT_THAT(unknown_control("key.spcae"), testing::HasSubstr("\"key.space\""));
  EXPECT_THAT(unknown_control("muose.left"), testing::HasSubstr("\"mouse.left\""));
}

TEST(ControlNames, TypesFollowTheControl) {
  EXPECT_EQ(control_type(first_part("joy.axis15")), ControlType::absolute);
  EXPECT_EQ(control_type(first_part("joy.hat0_up")), ControlType::button);
  EXPECT_EQ(control_type(first_part("mouse.wheel")), ControlType::relative);
  EXPECT_EQ(single_axis(parse_control("mouse.wheel").value()), parse_control("mouse.wheely"));
  EXPECT_EQ(single_axis(parse_control("mouse.move").value()), std::nullopt);
}

}  // namespace
}  // namespace retap
