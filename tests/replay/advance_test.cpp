#include <gmock/gmock.h>

#include "games/run_game.hpp"
#include "runs.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

class Advance : public testing::Test {
 protected:
  Scratch scratch;
  std::int64_t frames = 0;
  std::int64_t breaks_at = -1;
  Games games = game_of(
      [this](Session& /*session*/, const Frame& frame) {
        if (frame.index == breaks_at) throw RunFailure("broken");
        ++frames;
      },
      kJumpAndMove);
  RunSpec spec = with_game(games, "100hz");
  std::unique_ptr<Feed> feed = play({scratch.write("a.txt", "at 105ms tap pad.a")}, spec);
};

TEST_F(Advance, StepsGiveTheTraceOfAWholeRun) {
  Trace stepped;
  retap::SteppedRun run(spec, *feed, [&](const TraceFrame& frame) { stepped.push_back(frame); });
  EXPECT_EQ(frames, 0);
  ASSERT_TRUE(run.advance_to(105ms));
  EXPECT_EQ(run.time(), 110ms);
  ASSERT_TRUE(run.advance_to(110ms));
  EXPECT_EQ(frames, 12);
  EXPECT_FALSE(run.advance_to(1h));
  EXPECT_EQ(stepped, trace_of("at 105ms tap pad.a", spec));
}

TEST_F(Advance, ARunThatIsLeftGoesNoFurther) {
  retap::SteppedRun(spec, *feed, [](const TraceFrame& /*frame*/) {}).advance_to(50ms);
  EXPECT_EQ(frames, 6);
}

TEST_F(Advance, AFailureReachesTheCaller) {
  breaks_at = 3;
  retap::SteppedRun run(spec, *feed, [](const TraceFrame& /*frame*/) {});
  EXPECT_TRUE(run.advance_to(20ms));
  EXPECT_THROW(run.advance_to(1s), RunFailure);
}

}  // namespace
}  // namespace retap::test
