#include <gmock/gmock.h>

#include "live/rigs/mock_input.hpp"
#include "live/rigs/models.hpp"
#include "live/rigs/recorder_process.hpp"

namespace retap::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class KeyboardPrivacy : public testing::Test {
 protected:
  static std::string record(const std::string& flags) {
    return MockInput::mocked("retap record " + flags);
  }

  static void type(MockNode& node, const std::vector<std::uint16_t>& keys) {
    for (const std::uint16_t key : keys) node.send({{EV_MSC, MSC_SCAN, key}, {EV_KEY, key, 1}});
  }

  static Lines labels(const Recorded& take) {
    Lines all;
    for (const Channel& channel : take.header.channels) all.push_back(channel.label);
    return all;
  }

  MockInput input;
  Scratch scratch;
  MockNode& keyboard = input.plug(model_keyboard());
};

TEST_F(KeyboardPrivacy, NoTypingIsRecordedUnlessItsDeviceIsNamed) {
  MockNode& mouse = input.plug(model_mouse());
  RecorderProcess recorder(scratch, record("--source evdev"));
  type(keyboard, {KEY_P});
  type(mouse, {KEY_P, BTN_LEFT});
  recorder.await("last mouse.left");
  const Recorded take = recorder.stop();
  EXPECT_EQ(take.header.devices.size(), 1);
  EXPECT_THAT(labels(take), ElementsAre("BTN_LEFT"));
}

TEST_F(KeyboardPrivacy, ANamedKeyboardIsRecordedAloneAndTheUserIsTold) {
  input.plug(model_pad());
  RecorderProcess recorder(scratch, record("--device 'test keyboard'"));
  EXPECT_THAT(recorder.err(), HasSubstr("recording the keyboard \"Test Keyboard\" in every window: "
                                        "every key is kept, passwords too"));
  keyboard.send({{EV_KEY, KEY_P, 1}});
  keyboard.send({{EV_KEY, KEY_P, 2}});
  keyboard.send({{EV_KEY, KEY_W, 1}});
  recorder.await("2 presses");
  const Recorded take = recorder.stop();
  EXPECT_EQ(take.header.devices.size(), 1);
  EXPECT_THAT(take.decoded(), ElementsAre("key.p 1", "repeat key.p", "key.w 1"));
}

TEST_F(KeyboardPrivacy, KeysOutsideTheListLeaveNoTrace) {
  EvdevDescription held = model_keyboard();
  held.held = {KEY_ENTER};
  MockNode& named = input.plug(held, "named");
  RecorderProcess recorder(scratch, record("--device " + named.path() + " --keys W,key.space"));
  type(named, {KEY_P, KEY_W, KEY_D});
  recorder.await("last key.w");
  named.overflow({{EV_KEY, KEY_Q, 1}});
  recorder.await("lost input");
  type(named, {KEY_SPACE});
  recorder.await("last key.space");
  EXPECT_THAT(labels(recorder.stop()), ElementsAre("KEY_W", "KEY_SPACE"));
}

TEST_F(KeyboardPrivacy, KeysCanBeThoseThatBindingsUse) {
  scratch.write("game.toml", R"(
    action.move.type = "axis"
    bind = [{ action = "jump", control = "key.space" },
            { action = "jump", control = "pad.a" },
            { action = "dash", chord = ["key.j", "key.k"] },
            { action = "find", control = "key.f", modifiers = ["key.p"] },
            { action = "cheat", sequence = ["key.1", "key.2"] },
            { action = "move", composite = { left = "key.a", right = "key.d" } }])");
  RecorderProcess recorder(scratch, record("--device 'Test Keyboard' --keys-from game.toml"));
  type(keyboard, {KEY_Q, KEY_P, KEY_A, KEY_S, KEY_K, KEY_2, KEY_3, KEY_SPACE});
  recorder.await("last key.space");
  EXPECT_THAT(labels(recorder.stop()),
              ElementsAre("KEY_P", "KEY_A", "KEY_K", "KEY_2", "KEY_SPACE"));
}

TEST_F(KeyboardPrivacy, AKeyboardThatInheritsANamedPathIsNotRecorded) {
  const MockNode& pad = input.plug(model_pad(), "", 5);
  RecorderProcess recorder(scratch, record("--device /dev/input/event5"));
  input.unplug(pad);
  recorder.await("was unplugged");
  input.plug(model_keyboard(), "another", 5);
  input.plug(model_pad(), "", 6);
  recorder.await("pad \"Test Pad\" was plugged in");
  EXPECT_EQ(recorder.stop().header.devices.size(), 1);
}

TEST_F(KeyboardPrivacy, AnUnknownNameIsRefusedWithTheNearest) {
  const Outcome outcome = scratch.shell(record("-o a.take --duration 1ms --device Keyboard"));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("no device \"Keyboard\"; did you mean \"Test Keyboard\"?"));
}

}  // namespace
}  // namespace retap::test
