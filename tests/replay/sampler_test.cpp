#include <gmock/gmock.h>

#include "runs.hpp"

namespace retap::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr const char* kQuickTap = "at 105ms tap pad.a for 7ms";

TEST(Sampler, TimedKeepsEachSamplesOwnTime) {
  EXPECT_THAT(events_of(trace_of(kQuickTap, with_bindings(kJumpAndMove, "30hz")), "action"),
              ElementsAre("action:jump at 105ms in 4", "action:jump.end at 112ms in 4"));
}

TEST(Sampler, LatchedMovesActionsToTheFrameButNotInputs) {
  EXPECT_THAT(events_of(trace_of(kQuickTap, with_bindings(kJumpAndMove, "30hz/latched"))),
              ElementsAre("input:pad.a at 105ms in 4", "action:jump at 133.333ms in 4",
                          "input:pad.a.up at 112ms in 4", "action:jump.end at 133.333ms in 4"));
}

TEST(Sampler, PolledLosesAQuickTapAndSaysSo) {
  const Trace trace = trace_of(kQuickTap, with_bindings(kJumpAndMove, "30hz/polled"));
  EXPECT_THAT(events_of(trace, "action"), IsEmpty());
  EXPECT_THAT(events_of(trace, "drop"), ElementsAre("drop:pad.a at 133.333ms in 4"));
}

TEST(Sampler, PolledShowsAGameOnlyWhatChangedInTheOrderOfItsLastChange) {
  std::vector<std::string> seen;
  const Games games = game_of([&](Session& session, const Frame& frame) {
    for (const Sample& sample : session.input_until(frame.time).samples) {
      if (sample.kind == SampleKind::value) {
        seen.push_back(control_name(sample.device, sample.control));
      }
    }
  });
  trace_of(
      "at 101ms tap pad.x for 2ms\nat 104ms tap pad.a for 2ms\nat 107ms press pad.b\n"
      "at 108ms press pad.x",
      with_game(games, "30hz/polled"));
  EXPECT_THAT(seen, ElementsAre("pad.b", "pad.x"));
}

TEST(Sampler, PolledReadsAStickWhole) {
  const Trace trace =
      trace_of("at 105ms move pad.leftx to 0.7\nat 110ms move pad.lefty to 0.7",
               with_bindings("[[bind]]\naction = 'right'\ncontrol = 'pad.lstick:right'\n"
                             "[[bind]]\naction = 'diagonal'\ncontrol = 'pad.lstick:up_right'",
                             "30hz/polled"));
  EXPECT_THAT(events_of(trace, "action"), ElementsAre("action:diagonal at 133.333ms in 4"));
}

TEST(Sampler, SamplesStillWaitingApplyAtTheRunsEnd) {
  RunSpec spec = with_bindings(kJumpAndMove, "30hz/latched");
  spec.length = 110ms;
  const Trace trace = trace_of(kQuickTap, spec);
  EXPECT_THAT(events_of(trace, "action"), ElementsAre("action:jump at 110ms in 4"));
  EXPECT_EQ(trace.back().time, 133'333us);
}

}  // namespace
}  // namespace retap::test
