#include <gmock/gmock.h>

#include <thread>

#include "live/rigs/mock_input.hpp"
#include "live/rigs/models.hpp"
#include "live/rigs/recorder_process.hpp"

namespace retap::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;

class Evdev : public testing::Test {
 protected:
  MockInput input;
  Scratch scratch;
  const std::string record = MockInput::mocked("retap record --source evdev");
};

TEST_F(Evdev, EventsKeepTheKernelsMicroseconds) {
  MockNode& pad = input.plug(model_pad());
  MockNode& mouse = input.plug(model_mouse());
  RecorderProcess recorder(scratch, record);
  const Micros start = monotonic_now();
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  pad.send({{EV_KEY, BTN_A, 1}}, start);
  pad.send({{EV_ABS, ABS_X, 32767}, {EV_ABS, ABS_Y, -32768}}, start + Micros{7});
  pad.send({{EV_ABS, ABS_HAT0Y, -1}, {EV_ABS, ABS_RZ, 255}}, start + Micros{1'001});
  pad.send({{EV_KEY, BTN_B, 1}}, start + Micros{1'002});
  recorder.await("2 presses");
  mouse.send({{EV_REL, REL_X, -3}, {EV_KEY, BTN_LEFT, 1}}, start + Micros{1'234});
  recorder.await("3 presses");

  const Recorded take = recorder.stop();
  EXPECT_THAT(take.decoded(),
              ElementsAre("pad.a 1", "pad.leftx 1", "pad.lefty 1", "pad.dpup 1",
                          "pad.righttrigger 1", "pad.b 1", "mouse.movex -3", "mouse.left 1"));
  std::vector<std::int64_t> times;
  times.reserve(take.records.size());
  for (const Record& one : take.records) {
    times.push_back((one.time - one.late - take.records[0].time + take.records[0].late).count());
  }
  EXPECT_THAT(times, ElementsAre(0, 7, 7, 1'001, 1'001, 1'002, 1'234, 1'234));
  EXPECT_EQ(take.header.clock_resolution, Micros{1});
}

TEST_F(Evdev, AStampFromAnotherClockHoldsNothingUp) {
  MockNode& pad = input.plug(model_pad());
  RecorderProcess recorder(scratch, record);
  pad.send({{EV_KEY, BTN_A, 1}}, monotonic_now() + std::chrono::hours(1));
  recorder.await("1 press");
  EXPECT_LT(recorder.stop().records.at(0).time, std::chrono::minutes(10));
}

TEST_F(Evdev, StateIsReadOnOpening) {
  EvdevDescription pad = model_pad();
  pad.absolute[ABS_RX].value = 7368;
  pad.held = {BTN_TL};
  input.plug(pad);
  EXPECT_THAT(RecorderProcess(scratch, record).stop().decoded(),
              ElementsAre("pad.rightx 0.225", "pad.leftshoulder 1"));
}

TEST_F(Evdev, APadThatReturnsKeepsItsNumber) {
  const MockNode& first = input.plug(model_pad(), "first");
  RecorderProcess recorder(scratch, record);
  input.unplug(first);
  recorder.await("pad \"Test Pad\" was unplugged");
  input.plug(model_pad(), "second");
  recorder.await("pad2 \"Test Pad\" was plugged in");
  MockNode& returned = input.plug(model_pad(), "first");
  recorder.await("pad \"Test Pad\" was plugged in");
  returned.send({{EV_KEY, BTN_X, 1}});
  recorder.await("1 press");
  Lines lines = recorder.stop().raw();
  std::erase_if(lines, [](const std::string& line) { return line.starts_with("state pad "); });
  EXPECT_THAT(lines, ElementsAre("unplug pad", "plug pad2", "plug pad", "pad BTN_NORTH 1"));
}

TEST_F(Evdev, MotionSensorsJoinTheirOwnPad) {
  input.plug(model_pad(), "one");
  MockNode& early_sensors = input.plug(model_sensors(), "three");
  MockNode& sensors = input.plug(model_sensors(), "two");
  MockNode& pad = input.plug(model_pad(), "two");
  RecorderProcess recorder(scratch, record);
  sensors.send({{EV_ABS, ABS_Y, 8192}, {EV_ABS, ABS_RZ, -90 * 1024}});
  early_sensors.send({{EV_ABS, ABS_X, 4096}});
  input.plug(model_pad(), "three");
  recorder.await("pad3 \"Test Pad\" was plugged in");
  pad.send({{EV_KEY, BTN_A, 1}});
  recorder.await("1 press");
  const Recorded take = recorder.stop();
  EXPECT_EQ(take.header.devices.size(), 3);
  EXPECT_THAT(take.decoded(), IsSupersetOf({"pad2.accely 1", "pad2.gyroz -90", "pad3.accelx 0.5"}));
}

TEST_F(Evdev, AnOverflowLeavesAGapAndThenTheTrueState) {
  MockNode& pad = input.plug(model_pad());
  MockNode& sensors = input.plug(model_sensors());
  RecorderProcess recorder(scratch, record);
  sensors.send({{EV_ABS, ABS_Y, 8192}});
  pad.send({{EV_KEY, BTN_A, 1}, {EV_ABS, ABS_RX, 99}});
  recorder.await("1 press");
  pad.overflow({{EV_KEY, BTN_A, 0}, {EV_KEY, BTN_B, 1}, {EV_ABS, ABS_X, 1234}});
  recorder.await("lost input");
  const Lines lines = recorder.stop().raw();
  const Lines after(std::ranges::find(lines, "gap pad"), lines.end());
  EXPECT_THAT(after, IsSupersetOf({"state pad BTN_EAST 1", "state pad ABS_X 1234",
                                   "state pad ABS_RX 99", "state pad ABS_Y 8192"}));
  EXPECT_THAT(after, testing::Each(testing::Not(HasSubstr("BTN_SOUTH 1"))));
}

TEST_F(Evdev, WithoutPermissionItNamesTheGroupAndTheRule) {
  input.forbid(input.plug(model_pad()));
  const auto advice =
      testing::AllOf(HasSubstr("no permission to read /dev/input/event0 (\"Test Pad\")"),
                     HasSubstr("group \"input\""), HasSubstr("TAG+=\"uaccess\""));
  for (const char* flags : {"", " --device 'Test Pad'"}) {
    const Outcome outcome = scratch.shell(record + " -o a.take --duration 1ms" + flags);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, advice);
    EXPECT_FALSE(scratch.has("a.take"));
  }
  input.plug(model_mouse());
  const Outcome with_another = scratch.shell(record + " -o a.take --duration 1ms");
  EXPECT_EQ(with_another.status, 0);
  EXPECT_THAT(with_another.err, advice);
}

TEST_F(Evdev, DevicesListsEveryNode) {
  input.plug(model_sensors());
  input.plug(model_keyboard());
  input.plug(model_pad());
  EXPECT_EQ(scratch.shell(MockInput::mocked("retap devices --source evdev")).out,
            "key      0001:0001  \"Test Keyboard\"  /dev/input/event1"
            "  (recorded only if --device names it)\n"
            "pad      045e:028e  \"Test Pad\"  /dev/input/event2\n"
            "pad      045e:028e  \"Test Pad Motion Sensors\"  /dev/input/event0"
            "  (motion sensors, recorded with their pad)\n");
}

}  // namespace
}  // namespace retap::test
