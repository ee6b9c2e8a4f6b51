#include <gmock/gmock.h>

#include "retap/bindings_file.hpp"
#include "run/device_pins.hpp"
#include "runs.hpp"

namespace retap::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Playback, ACutTakesHoldOfWhatIsDownAndLetsItGo) {
  const Scratch scratch;
  const std::string file = scratch.write("in.txt", "at 100ms tap pad.a for 1s");
  const Trace trace = trace_of_file({.path = file, .at = 10ms, .from = 500ms, .to = 600ms},
                                    with_bindings(kJumpAndMove, "100hz"));
  EXPECT_THAT(events_of(trace, "action"),
              ElementsAre("action:jump at 10ms in 1", "action:jump.end at 110ms in 11"));
}

TEST(Playback, ACutPastTheEndIsRefused) {
  const Scratch scratch;
  const std::string file = scratch.write("in.txt", "at 100ms tap pad.a");
  EXPECT_THAT([&] { trace_of_file({.path = file, .from = 5s}, with_bindings("")); },
              ThrowsMessage<Error>(HasSubstr("in.txt: it ends at 150ms")));
}

TEST(Playback, PinnedDevicesKeepTheirNumbersWhateverTheOrder) {
  const Bindings bindings =
      parse_bindings("[device.joy1]\nname = 'Wheel'\n[device.joy2]\nid = '046D:c2ab'", "pins.toml");
  const DeviceId joy1{DeviceKind::joy, 1};
  const DeviceId joy2{DeviceKind::joy, 2};
  const DeviceId joy3{DeviceKind::joy, 3};
  const TakeHeader header{.devices = {{.id = joy1, .name = "Shifter"},
                                      {.id = joy2, .name = "wheel"},
                                      {.id = joy3, .vendor = 0x046d, .product = 0xc2ab}}};
  DevicePins pins(bindings.pins);
  EXPECT_EQ(pins.pinned(header, joy1), joy3);
  EXPECT_EQ(pins.pinned(header, joy2), joy1);
  EXPECT_EQ(pins.pinned(header, joy3), joy2);
  EXPECT_EQ(pins.recorded(joy1), joy2);
}

}  // namespace
}  // namespace retap::test
