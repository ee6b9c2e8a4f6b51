#include <linux/input.h>

#include "evdev/translator.hpp"
#include "logs/imported.hpp"
#include "model/sample_codec.hpp"

namespace retap::test {
namespace {

struct KernelEvent {
  std::uint16_t type;
  std::uint16_t code;
  std::int32_t value;
};

/// What the core is given, less the times.
std::string read_as(const EvdevDescription& device, const std::vector<KernelEvent>& events) {
  Imported log;
  EvdevTranslator translator(log.header, device);
  SampleDecoder decoder;
  for (const auto& [type, code, value] : events) {
    if (const auto record = translator.translate(log.header, {}, {type, code}, value)) {
      decoder.decode(log.header, *record, log.samples);
    }
  }
  std::string text;
  for (const std::string& line : log.story())
    text += replaced(line, "0ms ", text.empty() ? "" : ", ");
  return text;
}

EvdevDescription xpad(std::uint16_t vendor, std::uint16_t product, std::uint16_t version = 0) {
  const EvdevAxis stick{-32768, 32767};
  return {.bus = BUS_USB,
          .vendor = vendor,
          .product = product,
          .version = version,
          .keys = {BTN_A, BTN_B, BTN_X, BTN_Y, BTN_TL, BTN_TR, BTN_SELECT, BTN_START, BTN_MODE,
                   BTN_THUMBL, BTN_THUMBR},
          .absolute = {{ABS_X, stick},
                       {ABS_Y, stick},
                       {ABS_Z, {0, 255}},
                       {ABS_RX, stick},
                       {ABS_RY, stick},
                       {ABS_RZ, {0, 255}},
                       {ABS_HAT0X, {-1, 1}},
                       {ABS_HAT0Y, {-1, 1}}}};
}

TEST(EvdevPad, ReadsTheSameByConventionAsBySdlsDatabase) {
  const EvdevDescription known = xpad(0x045e, 0x028e, 0x0114);
  const EvdevDescription unknown = xpad(0xfff0, 1);
  ASSERT_NE(find_sdl_mapping(known), "");
  ASSERT_EQ(find_sdl_mapping(unknown), "");
  for (const EvdevDescription& pad : {known, unknown}) {
    EXPECT_EQ(read_as(pad, {{EV_KEY, BTN_NORTH, 1}, {EV_KEY, BTN_WEST, 1}, {EV_KEY, BTN_MODE, 1}}),
              "pad.x 1, pad.y 1, pad.guide 1");
    EXPECT_EQ(read_as(pad, {{EV_ABS, ABS_RY, -32768}, {EV_ABS, ABS_X, 32767}, {EV_ABS, ABS_Z, 51}}),
              "pad.righty 1, pad.leftx 1, pad.lefttrigger 0.2");
    EXPECT_EQ(
        read_as(pad, {{EV_ABS, ABS_HAT0Y, -1}, {EV_ABS, ABS_HAT0Y, 1}, {EV_ABS, ABS_HAT0X, -1}}),
        "pad.dpup 1, pad.dpup 0, pad.dpdown 1, pad.dpleft 1");
  }
}

TEST(EvdevPad, FollowsSdlsDatabaseWhereItDiffersFromConvention) {
  EvdevDescription fight_pad = xpad(0x0738, 0x3250, 0x0111);
  fight_pad.keys.insert(BTN_C);
  EXPECT_EQ(read_as(fight_pad, {{EV_KEY, BTN_A, 1}, {EV_KEY, BTN_B, 1}, {EV_KEY, BTN_C, 1}}),
            "pad.x 1, pad.a 1, pad.b 1");
}

TEST(EvdevPad, TakesHalfAndTurnedAxesFromAMapping) {
  const Readings readings = mapped_pad_readings(
      xpad(1, 1), "0,Pad,dpup:-a1,dpdown:+a1,lefty:a0~,lefttrigger:a2~,righttrigger:+a3,a:b99,");
  EXPECT_EQ(readings.size(), 4U);
  EXPECT_EQ(readings.at({EV_ABS, ABS_Y}).negative, Control::pad_dpup);
  EXPECT_EQ(readings.at({EV_ABS, ABS_Y}).control, Control::pad_dpdown);
  EXPECT_FALSE(readings.at({EV_ABS, ABS_X}).inverted);
  EXPECT_EQ(readings.at({EV_ABS, ABS_Z}).span, CodeReading::Span::from_max);
  EXPECT_EQ(readings.at({EV_ABS, ABS_RX}).span, CodeReading::Span::upper_half);
}

TEST(EvdevPad, OfSonysNamesItsButtonsByPlaceAndItsTriggersOnce) {
  EXPECT_EQ(read_as(xpad(0x054c, 0xfff0),
                    {{EV_KEY, BTN_NORTH, 1}, {EV_KEY, BTN_TL2, 1}, {EV_ABS, ABS_Z, 255}}),
            "pad.y 1, pad.lefttrigger 1");
}

TEST(EvdevPad, MadeForAndroidHasItsRightStickOnZ) {
  const EvdevDescription pad{
      .keys = {BTN_A}, .absolute = {{ABS_Z, {0, 255}}, {ABS_RZ, {0, 255}}, {ABS_GAS, {0, 255}}}};
  EXPECT_EQ(read_as(pad, {{EV_ABS, ABS_RZ, 0}, {EV_ABS, ABS_GAS, 255}, {EV_KEY, BTN_TL2, 1}}),
            "pad.righty 1, pad.righttrigger 1, pad.lefttrigger 1");
}

TEST(EvdevSensors, ReadInGAndDegreesAndJoinTheirPad) {
  const EvdevDescription sensors{.vendor = 0xfff0,
                                 .product = 1,
                                 .properties = {INPUT_PROP_ACCELEROMETER},
                                 .absolute = {{ABS_Y, {-32768, 32768, 0, 0, 8192}},
                                              {ABS_RZ, {-2097152, 2097152, 0, 0, 1024}}}};
  EXPECT_EQ(read_as(sensors, {{EV_ABS, ABS_Y, 8192}, {EV_ABS, ABS_RZ, -92160}}),
            "pad.accely 1, pad.gyroz -90");

  TakeHeader header;
  const EvdevTranslator first(header, xpad(0xfff0, 1));
  const EvdevTranslator second(header, xpad(0xfff0, 1));
  for (const std::uint16_t pad : {first.device(), second.device()}) {
    EXPECT_EQ(EvdevTranslator(header, sensors, find_pad_of_sensors(header, sensors)).device(), pad);
  }
  EXPECT_EQ(header.devices.size(), 2U);
}

TEST(EvdevWiimote, HasItsFirstTwoDotsOnThePointer) {
  const EvdevDescription camera{.name = "Nintendo Wii Remote IR",
                                .absolute = {{ABS_HAT0X, {0, 1023}}, {ABS_HAT1Y, {0, 767}}}};
  EXPECT_EQ(read_as(camera, {{EV_ABS, ABS_HAT0X, 256}, {EV_ABS, ABS_HAT1Y, 767}}),
            "pointer.dot1x -0.5, pointer.dot2y 1");
}

TEST(EvdevMouse, CountsEachTurnOfItsWheelOnce) {
  EvdevDescription mouse{.keys = {BTN_LEFT},
                         .relative = {REL_X, REL_Y, REL_WHEEL, REL_WHEEL_HI_RES}};
  EXPECT_EQ(
      read_as(mouse, {{EV_REL, REL_Y, 3}, {EV_REL, REL_WHEEL, 1}, {EV_REL, REL_WHEEL_HI_RES, 120}}),
      "mouse.movey 3, mouse.wheely 1");
  mouse.relative.erase(REL_WHEEL);
  EXPECT_EQ(read_as(mouse, {{EV_REL, REL_WHEEL_HI_RES, 30}}), "mouse.wheely 0.25");
}

TEST(EvdevTouch, MovesThePointerWithItsFirstFinger) {
  const EvdevDescription screen{
      .keys = {BTN_TOUCH},
      .absolute = {{ABS_MT_POSITION_X, {0, 100}}, {ABS_MT_POSITION_Y, {0, 100}}}};
  EXPECT_EQ(read_as(screen, {{EV_KEY, BTN_TOUCH, 1},
                             {EV_ABS, ABS_MT_POSITION_Y, 0},
                             {EV_ABS, ABS_MT_SLOT, 1},
                             {EV_ABS, ABS_MT_POSITION_Y, 70}}),
            "mouse.left 1, pointer.y 1");
  EXPECT_EQ(read_as(screen, {{EV_ABS, ABS_MT_POSITION_X, 0},
                             {EV_SYN, SYN_MT_REPORT, 0},
                             {EV_ABS, ABS_MT_POSITION_X, 70},
                             {EV_SYN, SYN_REPORT, 0},
                             {EV_ABS, ABS_MT_POSITION_X, 100}}),
            "pointer.x -1, pointer.x 1");
}

TEST(EvdevJoystick, IsNumberedAsSdlNumbersIt) {
  const EvdevDescription wheel{
      .keys = {BTN_0, BTN_TRIGGER, BTN_BASE},
      .absolute = {{ABS_X, {0, 200}}, {ABS_RZ, {0, 200}}, {ABS_HAT0Y, {-1, 1}}}};
  EXPECT_EQ(read_as(wheel, {{EV_KEY, BTN_BASE, 1},
                            {EV_KEY, BTN_0, 1},
                            {EV_ABS, ABS_RZ, 200},
                            {EV_ABS, ABS_HAT0Y, -1}}),
            "joy.button1 1, joy.button2 1, joy.axis1 1, " +
                control_name({DeviceKind::joy}, Control::first_joy_hat) + " 1");
}

TEST(EvdevTarget, LeadsBackToItsControl) {
  int checked = 0;
  for (Control control = Control::pad_a; control < Control::end; control = nth(control, 1)) {
    const auto target = evdev_target(control);
    const DeviceKind kind = device_kind(control);
    if (!target || kind == DeviceKind::pointer ||
        (control >= Control::pad_accelx && control <= Control::pad_gyroz))
      continue;
    EvdevDescription device{.partial = true};
    if (kind == DeviceKind::pad || kind == DeviceKind::joy)
      device.keys = {static_cast<std::uint16_t>(kind == DeviceKind::pad ? BTN_A : BTN_TRIGGER)};
    if (target->code.type == EV_ABS) device.absolute[target->code.code] = {-1, 1};
    EXPECT_EQ(read_as(device, {{target->code.type, target->code.code, target->sign}}),
              control_name({kind}, control) + " 1");
    ++checked;
  }
  EXPECT_GT(checked, 250);
}

}  // namespace
}  // namespace retap::test
