// The core as a game uses it, from C++.

#include <gmock/gmock.h>

#include "retap/error.hpp"
#include "retap/scoped_disable.hpp"
#include "rig.hpp"

namespace retap::test {
namespace {

constexpr const char* kGame = R"(
bind = [
  { action = "jump", control = "pad.a" },
  { action = "crouch", control = "pad.b" },
  { action = "move", control = "pad.lstick" },
  { action = "steer", control = "pad.rightx" },
  { action = "look", control = "mouse.move" },
  { action = "throw", chord = ["pad.x", "pad.y"] },
]
action = { move.type = "axis2", look.type = "axis2", steer.type = "axis" }
)";

TEST(Commands, ARefusalGivesItsReasonAndChangesNothing) {
  Rig rig(kGame);
  const std::string before = format_bindings(rig.input.bindings());
  for (const auto& [command, reason] : std::vector<std::pair<std::string, std::string>>{
           {"push defualt", "did you mean \"default\"?"},
           {"tag grounded", "unknown tag"},
           {"enable jump", "it is not disabled"},
           {"disable jmup", "did you mean \"jump\"?"},
           {"assign pda@2", "unknown device"},
           {"rebind jump pad.x to pad.y", "\"jump\" is not bound to pad.x"},
           {"rebind jump pad.a to pad.rstick", "such as pad.rstick:up"},
           {"rebind jump pad.a to mouse.wheely", "never held down"},
           {"rebind move pad.lstick to pad.a", "has 2 axes, but pad.a is one button"},
           {"rebind move pad.lstick to mouse.move", "needs a position"},
           {"rebind look mouse.move to pad.rstick", "no speed"},
           {"rebind steer pad.rightx to key.d", "goes both ways"},
           {"rebind throw pad.x to pad.y", "has pad.y twice"}}) {
    EXPECT_THAT(rig.obey(command).refusal, testing::HasSubstr(reason)) << command;
  }
  EXPECT_EQ(format_bindings(rig.input.bindings()), before);
  EXPECT_TRUE(rig.events.empty());
}

TEST(Rebinding, ReportsConflictsAndIsSavedAndLoaded) {
  Rig rig(kGame);
  EXPECT_EQ(rig.obey("rebind jump@2 pad.a to pad.b").conflicts, std::vector<std::string>{"crouch"});
  EXPECT_TRUE(rig.obey("rebind jump@2 pad.b to pad.lefttrigger").conflicts.empty());
  for (const int player : {1, 2}) {
    Rig loaded(format_bindings(rig.input.bindings(player)));
    loaded.set(1ms, "pad.lefttrigger", 0.7);
    EXPECT_EQ(loaded.down("jump"), player == 2);
  }
}

TEST(ScopedDisable, EndsWithItsLastHandle) {
  Rig rig(kGame);
  const auto jumps = [&] {
    rig.set(rig.input.now() + 1ms, "pad.a", 0);
    rig.set(rig.input.now() + 1ms, "pad.a", 1);
    return rig.down("jump");
  };
  {
    std::optional<ScopedDisable> kept;
    {
      ScopedDisable moved(rig.input, rig, "jump");
      const ScopedDisable second(rig.input, rig, "jump");
      kept = std::move(moved);
    }
    EXPECT_FALSE(jumps());
  }
  EXPECT_TRUE(jumps());
  EXPECT_THROW(const ScopedDisable unknown(rig.input, rig, "jmup"), Error);
}

TEST(Devices, APlayersPadIsTheOneInTheirSlot) {
  Rig rig(kGame);
  const DeviceId pad2{DeviceKind::pad, 2};
  rig.feed({.device = pad2, .kind = SampleKind::plug});
  EXPECT_EQ(rig.input.device(DeviceKind::pad), pad2);
  EXPECT_FALSE(rig.input.device(DeviceKind::joy));
  rig.obey("assign pad2@3");
  EXPECT_FALSE(rig.input.device(DeviceKind::pad));
  EXPECT_EQ(rig.input.device(DeviceKind::pad, 3), pad2);
  rig.feed({.device = pad2, .kind = SampleKind::unplug});
  EXPECT_FALSE(rig.input.device(DeviceKind::pad, 3));
}

TEST(Devices, ANinthPadWaitsForASlot) {
  Rig rig(kGame);
  for (std::uint8_t number = 1; number <= kMaxPlayers + 1; ++number) {
    rig.feed({.device = {DeviceKind::pad, number}, .kind = SampleKind::plug});
  }
  rig.set(1ms, "pad9.a", 1);
  EXPECT_EQ(rig.events.back().reason, DropReason::unbound);
  rig.feed({.time = 2ms, .device = {DeviceKind::pad, 4}, .kind = SampleKind::unplug});
  rig.set(3ms, "pad9.b", 1);
  EXPECT_TRUE(rig.down("crouch", 4));
  EXPECT_FALSE(rig.down("jump", 4));
}

TEST(Devices, AGapCancelsAndThePadCarriesOn) {
  Rig rig(kGame);
  rig.set(1ms, "pad.a", 1);
  rig.feed({.time = 2ms, .kind = SampleKind::gap});
  EXPECT_EQ(rig.events.back().kind, EventKind::cancel);
  rig.set(3ms, "pad.a", 1);
  EXPECT_TRUE(rig.down("jump"));
}

TEST(Mouse, OneMovementGivesOneTotalAt125HzAnd8kHz) {
  const auto total_at = [](Micros period, const std::string& filter) {
    Rig rig(
        "action.look.type = 'axis2'\n[[bind]]\naction = 'look'\ncontrol = 'mouse.move'\n"
        "filters = [{ kind = 'scale', per = 7 }, " +
        filter + "]");
    const ActionId look = rig.input.find_action("look");
    // The hand speeds up, and has moved 700 counts after 200 ms.
    const auto counts = [](Micros time) {
      const std::int64_t us = std::min<Micros>(time, 200ms).count();
      return us * us * 700 / 40'000'000'000;
    };
    Fixed total;
    for (Micros time = 125us; time <= 1s; time += 125us) {
      if (time % period == 0us) {
        rig.feed(sample_of(time, "mouse.movex",
                           static_cast<double>(counts(time) - counts(time - period))));
      }
      if (time % 12'500us != 0us) continue;
      rig.input.advance(time, rig);
      total = total + rig.input.value(look)[0];
    }
    return total.to_double();
  };
  for (const char* filter : {"", "{ kind = 'lowpass' }", "{ kind = 'average', window = '30ms' }"}) {
    EXPECT_EQ(total_at(8ms, filter), 100) << filter;
    EXPECT_EQ(total_at(125us, filter), 100) << filter;
  }
}

TEST(Input, APollMovesADpadAtOnce) {
  for (const bool polled : {false, true}) {
    Rig rig("bind = [{ action = 'duck', control = 'pad.dpad:down' }]");
    for (const auto& [control, late] : {std::pair{"pad.dpdown", 9ms}, {"pad.dpright", 4ms}}) {
      Sample sample = sample_of(16ms, control, 1);
      sample.late = late;
      sample.polled = polled;
      rig.feed(sample);
    }
    rig.input.run_to(16ms, rig);
    EXPECT_EQ(std::ranges::count(rig.events, EventKind::start, &InputEvent::kind), polled ? 0 : 1);
  }
}

}  // namespace
}  // namespace retap::test
