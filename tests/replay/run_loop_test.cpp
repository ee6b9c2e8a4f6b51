#include <gmock/gmock.h>

#include <cmath>

#include "runs.hpp"

namespace retap::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::ThrowsMessage;

TEST(RunLoop, EndsASecondAfterTheLastSample) {
  EXPECT_EQ(trace_of("at 100ms tap pad.a", with_bindings("", "100hz")).back().time, 1150ms);
}

TEST(RunLoop, AValueShowsInFrameZeroAndWhenItChanges) {
  const Trace trace = trace_of("at 15ms move pad.lstick to 0.5 0", with_bindings(kJumpAndMove));
  EXPECT_EQ(trace[0].values.size(), 4U);
  EXPECT_THAT(trace[1].values, ElementsAre(TraceValue{"move.x", 0.5}));
  EXPECT_THAT(trace[2].values, IsEmpty());
}

TEST(RunLoop, WhatACommandCausesAtAFramesTimeIsSeenByTheNextFrame) {
  const Games games = game_of(
      [](Session& session, const Frame& frame) {
        session.input_until(frame.time);
        if (frame.index == 2) session.command({CommandKind::disable, "all"});
      },
      kJumpAndMove);
  EXPECT_THAT(events_of(trace_of("at 5ms press pad.a", with_game(games, "100hz")), "action"),
              ElementsAre("action:jump at 5ms in 1", "action:jump.cancel at 20ms in 3"));
}

TEST(RunLoop, FixedStepsNeitherEatNorDoubleInput) {
  for (const char* rate : {"24hz", "60hz", "240hz", "vary(24hz,144hz,seed=3)"}) {
    std::int64_t step = 0;
    std::vector<std::int64_t> jumps;
    double turned = 0;
    const Games games = game_of(
        [&](Session& session, const Frame& frame) {
          for (; step * 20ms <= frame.time; ++step) {
            const FrameInput& input = session.step(step, step * 20ms);
            if (input.started("jump") != EventId::none) jumps.push_back(step);
            turned += input.value("look.x");
          }
        },
        kJumpAndMove);
    trace_of(
        "at 101ms tap pad.a for 2ms\nat 103ms move mouse.move by 5 0\nat 140ms tap pad.a\n"
        "at 141ms move mouse.move by 2 0",
        with_game(games, rate));
    EXPECT_THAT(jumps, ElementsAre(6, 7)) << rate;
    EXPECT_EQ(turned, 7) << rate;
  }
}

TEST(RunLoop, AGameWithItsOwnInputCodeGetsCausesAndNoDrops) {
  const Games games = game_of([](Session& session, const Frame& frame) {
    const FrameInput& input = session.input_until(frame.time);
    for (std::size_t index = 0; index < input.samples.size(); ++index) {
      if (input.samples[index].value != Fixed{}) {
        session.event("state:jumping", input.sample_events[index]);
      }
    }
  });
  const Trace trace = trace_of("at 5ms press key.space", with_game(games, "100hz"));
  EXPECT_THAT(events_of(trace),
              ElementsAre("input:key.space at 5ms in 1", "state:jumping at 10ms in 1"));
  EXPECT_EQ(trace[1].events[1].cause, trace[1].events[0].id);
}

TEST(RunLoop, AGameThatPacesItselfSkipsFramesOfTheSchedule) {
  const Games games =
      game_of([](Session& session, const Frame& frame) { session.input_until(frame.time + 25ms); });
  const Trace trace = trace_of("at 5ms press pad.a", with_game(games, "100hz"));
  EXPECT_EQ(trace[0].time, 25ms);
  EXPECT_EQ(trace[1].time, 55ms);
}

TEST(RunLoop, ANumberThatIsNoneBecomesText) {
  const Games games =
      game_of([](Session& session, const Frame& /*frame*/) { session.value("y", std::nan("")); });
  EXPECT_THAT(final_values(trace_of("at 0ms focus", with_game(games))),
              Contains(Pair("y", Value{"nan"})));
}

TEST(RunLoop, AnEventNeedsAStage) {
  const Games games =
      game_of([](Session& session, const Frame& /*frame*/) { session.event("jumping"); });
  EXPECT_THAT([&] { trace_of("at 0ms focus", with_game(games)); },
              ThrowsMessage<RunFailure>(HasSubstr("needs a stage")));
}

}  // namespace
}  // namespace retap::test
