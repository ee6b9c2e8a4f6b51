#include <SDL.h>
#include <gmock/gmock.h>

#include <deque>
#include <numbers>
#include <utility>

#include "live/live_source.hpp"
#include "live/rigs/transcript.hpp"
#include "live/sdl_window.hpp"

namespace retap::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// One of SDL's virtual joysticks, plugged in for as long as it lives.
class VirtualStick {
 public:
  VirtualStick(SDL_JoystickType type, const char* name, bool has_outputs = false) {
    const bool pad = type == SDL_JOYSTICK_TYPE_GAMECONTROLLER;
    SDL_VirtualJoystickDesc description{.version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
                                        .type = static_cast<Uint16>(type),
                                        .naxes = SDL_CONTROLLER_AXIS_MAX,
                                        .nbuttons = SDL_CONTROLLER_BUTTON_MAX,
                                        .nhats = static_cast<Uint16>(pad ? 0 : 2),
                                        .name = name,
                                        .userdata = this};
    if (has_outputs) {
      description.Rumble = [](void* self, Uint16 low, Uint16 high) {
        static_cast<VirtualStick*>(self)->motors = {low, high};
        return 0;
      };
      description.SetLED = [](void* self, Uint8 red, Uint8 green, Uint8 blue) {
        static_cast<VirtualStick*>(self)->light = {red, green, blue};
        return 0;
      };
    }
    joystick_ = SDL_JoystickOpen(SDL_JoystickAttachVirtualEx(&description));
    if (pad) move(SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_JOYSTICK_AXIS_MIN);
    if (pad) move(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MIN);
  }
  VirtualStick(const VirtualStick&) = delete;
  VirtualStick& operator=(const VirtualStick&) = delete;

  ~VirtualStick() {
    for (int index = 0; index < SDL_NumJoysticks(); ++index) {
      if (SDL_JoystickGetDeviceInstanceID(index) == id()) SDL_JoystickDetachVirtual(index);
    }
    SDL_JoystickClose(joystick_);
  }

  [[nodiscard]] SDL_JoystickID id() const { return SDL_JoystickInstanceID(joystick_); }
  void press(int button, Uint8 down = 1) { SDL_JoystickSetVirtualButton(joystick_, button, down); }
  void move(int axis, Sint16 value) { SDL_JoystickSetVirtualAxis(joystick_, axis, value); }
  void point(int hat, Uint8 direction) { SDL_JoystickSetVirtualHat(joystick_, hat, direction); }

  std::vector<int> motors;
  std::vector<int> light;

 private:
  SDL_Joystick* joystick_;
};

class SdlPads : public testing::Test {
 protected:
  static constexpr SDL_JoystickType kPad = SDL_JOYSTICK_TYPE_GAMECONTROLLER;

  void open() {
    source = open_sdl_source(
        {.own_window = false, .warn = [this](const std::string& text) { told.push_back(text); }});
  }

  /// Pumps once, and returns what is new.
  Lines read() {
    source->read_until(Micros{0}, recorded.records);
    recorded.header = source->header();
    const Lines all = recorded.decoded();
    return {all.begin() + std::exchange(lines_read_, std::ssize(all)), all.end()};
  }

  SdlSubsystem sdl{SDL_INIT_GAMECONTROLLER};
  std::unique_ptr<LiveSource> source;
  Recorded recorded;
  Lines told;

 private:
  std::ptrdiff_t lines_read_ = 0;
};

TEST_F(SdlPads, EveryButtonHasSdlsName) {
  VirtualStick pad(kPad, "Pad");
  open();
  ASSERT_THAT(read(), IsEmpty());
  // A virtual pad's mapping has no touchpad.
  for (int button = 0; button < SDL_CONTROLLER_BUTTON_TOUCHPAD; ++button) {
    const std::string name =
        SDL_GameControllerGetStringForButton(static_cast<SDL_GameControllerButton>(button));
    pad.press(button);
    EXPECT_THAT(read(), ElementsAre("pad." + name + " 1"));
    pad.press(button, 0);
    EXPECT_THAT(read(), ElementsAre("pad." + name + " 0"));
  }
}

TEST_F(SdlPads, SticksHaveYUpAndShareATimeStamp) {
  VirtualStick pad(kPad, "Pad");
  open();
  pad.move(SDL_CONTROLLER_AXIS_LEFTX, 32767);
  pad.move(SDL_CONTROLLER_AXIS_LEFTY, -16384);
  pad.move(SDL_CONTROLLER_AXIS_RIGHTY, 32767);
  ASSERT_THAT(read(), ElementsAre("pad.leftx 1", "pad.lefty 0.5", "pad.righty -1"));
  EXPECT_EQ(recorded.records.front().time, recorded.records.back().time);
  EXPECT_THAT(recorded.raw(),
              ElementsAre("pad leftx 32767", "pad lefty -16384", "pad righty 32767"));
}

TEST_F(SdlPads, TriggersRunFromZeroToOne) {
  VirtualStick pad(kPad, "Pad");
  open();
  pad.move(SDL_CONTROLLER_AXIS_TRIGGERLEFT, 0);
  pad.move(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 32767);
  EXPECT_THAT(read(), ElementsAre("pad.lefttrigger 0.5", "pad.righttrigger 1"));
  pad.move(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, -32768);
  EXPECT_THAT(read(), ElementsAre("pad.righttrigger 0"));
}

TEST_F(SdlPads, StateIsReadOnOpening) {
  VirtualStick pad(kPad, "Pad");
  pad.move(SDL_CONTROLLER_AXIS_RIGHTX, 7368);
  pad.press(SDL_CONTROLLER_BUTTON_B);
  open();
  EXPECT_THAT(read(), ElementsAre("pad.b 1", "pad.rightx 0.225"));
  EXPECT_THAT(recorded.records, IsEmpty()) << "it belongs in the header";
}

TEST_F(SdlPads, APadThatReturnsKeepsItsNumber) {
  std::optional<VirtualStick> first(std::in_place, kPad, "First");
  open();
  first->press(SDL_CONTROLLER_BUTTON_A);
  first->move(SDL_CONTROLLER_AXIS_RIGHTX, 32767);
  EXPECT_THAT(read(), testing::UnorderedElementsAre("pad.a 1", "pad.rightx 1"));
  first.reset();
  EXPECT_THAT(read(), ElementsAre("unplug pad")) << "a release would fire what waits for one";
  VirtualStick second(kPad, "Second");
  EXPECT_THAT(read(), ElementsAre("plug pad2"));
  first.emplace(kPad, "First");
  first->move(SDL_CONTROLLER_AXIS_LEFTX, -32768);
  EXPECT_THAT(read(), ElementsAre("plug pad", "pad.leftx -1"));
  first->press(SDL_CONTROLLER_BUTTON_A);
  second.press(SDL_CONTROLLER_BUTTON_X);
  EXPECT_THAT(read(), testing::UnorderedElementsAre("pad.a 1", "pad2.x 1"));
}

TEST_F(SdlPads, TheSeventeenthIsRefusedOnce) {
  std::deque<VirtualStick> pads;
  for (int count = 0; count <= kMaxDevicesOfAKind; ++count) pads.emplace_back(kPad, "Pad");
  open();
  const VirtualStick wheel(SDL_JOYSTICK_TYPE_WHEEL, "Wheel");
  pads.back().press(SDL_CONTROLLER_BUTTON_A);
  EXPECT_THAT(read(), ElementsAre("plug joy"));
  EXPECT_THAT(told, ElementsAre(HasSubstr("at most 16")));
}

TEST_F(SdlPads, AJoystickWithNoLayoutHasNumbersAndHats) {
  VirtualStick wheel(SDL_JOYSTICK_TYPE_WHEEL, "Wheel");
  open();
  wheel.move(3, -32768);
  wheel.press(7);
  wheel.point(1, SDL_HAT_LEFTUP);
  EXPECT_THAT(read(),
              ElementsAre("joy.axis3 -1", "joy.button7 1", "joy.hat1_left 1", "joy.hat1_up 1"));
  wheel.point(1, SDL_HAT_DOWN);
  EXPECT_THAT(read(), ElementsAre("joy.hat1_left 0", "joy.hat1_up 0", "joy.hat1_down 1"));
}

// A virtual pad has neither sensors nor a battery, so their events are pushed.
TEST_F(SdlPads, SensorsAreInGAndDegreesASecond) {
  const VirtualStick pad(kPad, "Pad");
  open();
  SDL_Event accel{.csensor = {SDL_CONTROLLERSENSORUPDATE,
                              0,
                              pad.id(),
                              SDL_SENSOR_ACCEL,
                              {0, SDL_STANDARD_GRAVITY, -SDL_STANDARD_GRAVITY / 2}}};
  SDL_Event gyro{.csensor = {SDL_CONTROLLERSENSORUPDATE,
                             0,
                             pad.id(),
                             SDL_SENSOR_GYRO,
                             {std::numbers::pi_v<float>, 0, 0}}};
  SDL_PushEvent(&accel);
  SDL_PushEvent(&gyro);
  EXPECT_THAT(read(), ElementsAre("pad.accely 1", "pad.accelz -0.5", "pad.gyrox 180"));
}

TEST_F(SdlPads, BatteryChangesAreKept) {
  const VirtualStick pad(kPad, "Pad");
  open();
  for (const auto level : {SDL_JOYSTICK_POWER_MEDIUM, SDL_JOYSTICK_POWER_MEDIUM,
                           SDL_JOYSTICK_POWER_LOW, SDL_JOYSTICK_POWER_WIRED}) {
    SDL_Event event{.jbattery = {SDL_JOYBATTERYUPDATED, 0, pad.id(), level}};
    SDL_PushEvent(&event);
  }
  EXPECT_THAT(read(), ElementsAre("battery pad 70", "battery pad 20", "battery pad 100"));
}

TEST_F(SdlPads, RumbleAndLightReachThePad) {
  const VirtualStick other(kPad, "Other", true);
  const VirtualStick pad(kPad, "Pad", true);
  open();
  const DeviceId second{DeviceKind::pad, 2};
  EXPECT_TRUE(source->send(second, parse_output("led 1 0 0.5")));
  EXPECT_THAT(pad.light, ElementsAre(255, 0, 128));
  EXPECT_TRUE(source->send(second, parse_output("rumble 0.5 1 for 10ms")));
  EXPECT_THAT(pad.motors, ElementsAre(32768, 65535));
  EXPECT_THAT(other.motors, IsEmpty());
  source->read_until(source->now() + std::chrono::milliseconds(20), recorded.records);
  read();
  EXPECT_THAT(pad.motors, ElementsAre(0, 0));
}

TEST_F(SdlPads, ARumbleOfNoDurationLastsUntilTheNext) {
  const VirtualStick pad(kPad, "Pad", true);
  open();
  EXPECT_TRUE(source->send({DeviceKind::pad}, parse_output("rumble 1 1")));
  source->read_until(source->now() + std::chrono::milliseconds(20), recorded.records);
  EXPECT_THAT(pad.motors, ElementsAre(65535, 65535));
  EXPECT_TRUE(source->send({DeviceKind::pad}, parse_output("rumble 0 0")));
  EXPECT_THAT(pad.motors, ElementsAre(0, 0));
}

TEST_F(SdlPads, AButtonThatTheMappingLeavesOutIsAnExtra) {
  VirtualStick pad(kPad, "Pad");
  open();
  pad.press(SDL_CONTROLLER_BUTTON_TOUCHPAD);  // which a virtual pad's mapping lacks
  EXPECT_THAT(read(), ElementsAre("pad.extra20 1"));
}

TEST_F(SdlPads, OutputsThatADeviceLacksAreRefused) {
  const VirtualStick pad(kPad, "Pad");
  open();
  for (const char* output : {"rumble 1 1 for 1s", "rumble 0 0 for 1s", "led 0 0 0",
                             "force 0.5 for 1s", "speaker 1 ding"}) {
    EXPECT_FALSE(source->send({DeviceKind::pad}, parse_output(output))) << output;
  }
  EXPECT_FALSE(source->send({DeviceKind::joy}, parse_output("led 1 1 1")));
}

}  // namespace
}  // namespace retap::test
