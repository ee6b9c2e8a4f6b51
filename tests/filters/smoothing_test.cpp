#include "chain.hpp"

namespace retap::test {
namespace {

TEST(Lowpass, FollowsItsTimeConstantThenArrivesExactly) {
  Chain chain = stick("{ kind = 'lowpass', rc = '50ms' }");
  EXPECT_THAT(chain.move(100ms, 1, -0.5).at(200ms), is_near(0.865, -0.432));
  EXPECT_FALSE(chain.filters.settled());
  EXPECT_THAT(chain.at(1s), is(1, -0.5));
  EXPECT_TRUE(chain.filters.settled());
}

TEST(Lowpass, ChangesOnlyOnTheGridAndSoDoTheFiltersAfterIt) {
  Chain chain = stick("{ kind = 'lowpass', rc = '1ms' }, { kind = 'scale', by = 10 }");
  EXPECT_THAT(chain.move(1500us, 1).at(1999us), is(0));
  EXPECT_THAT(chain.at(2ms), is(5));
  EXPECT_THAT(chain.move(2500us, 0).at(2999us), is(5));
  EXPECT_THAT(chain.at(3ms), is(2.5));
}

TEST(Lowpass, OnceAFrameDependsOnTheRate) {
  const auto after_100ms = [](int frames) {
    Chain chain = stick("{ kind = 'lowpass', rc = '50ms', per_frame = true }");
    EXPECT_THAT(chain.move(0ms, 1).at(100ms), is(0));
    for (int i = 0; i < frames; ++i) chain.filters.tick_frame(100'000us / frames);
    return chain.at(100ms)[0];
  };
  EXPECT_NEAR(after_100ms(3), 0.78, 0.005);
  EXPECT_NEAR(after_100ms(24), 0.85, 0.005);
}

TEST(Average, RampsOverItsWindow) {
  Chain chain = stick("{ kind = 'average', window = '10ms' }");
  EXPECT_THAT(chain.move(100ms, 1, -0.333333).at(103ms), is_near(0.4, -0.1333));
  EXPECT_THAT(chain.at(109ms), is(1, -0.333333));
  EXPECT_TRUE(chain.filters.settled());
}

TEST(Average, OnceAFrameCountsFrames) {
  Chain chain = stick("{ kind = 'average', frames = 4 }");
  chain.move(0ms, 1).filters.tick_frame(1s);
  EXPECT_THAT(chain.at(1s), is(0.25));
}

TEST(Settle, SkipsThePositionsThatAFlickPassesThrough) {
  for (const Micros report : {1ms, 8ms, 16ms}) {
    Chain chain = stick("{ kind = 'settle' }");
    for (Micros time = report; time <= 48ms; time += report) {
      EXPECT_THAT(chain.move(time, ratio(time, 48ms)).at(time + report - 1ms), is(0));
    }
    EXPECT_THAT(chain.at(68ms), is(1));
    chain.at(100ms);
    EXPECT_TRUE(chain.filters.settled());
  }
}

TEST(Settle, FollowsASlowDrift) {
  Chain chain = stick("{ kind = 'settle' }");
  for (Micros time = 0ms; time <= 500ms; time += 1ms) chain.move(time, ratio(time, 1s));
  EXPECT_THAT(chain.at(500ms), is(0.48));
}

TEST(Settle, GivesUpAtTheTimeOut) {
  Chain chain = stick("{ kind = 'settle', tolerance = 0, timeout = '50ms' }");
  for (Micros time = 1ms; time <= 50ms; time += 1ms) chain.move(time, ratio(time, 100ms));
  EXPECT_THAT(chain.at(50ms), is(0));
  EXPECT_THAT(chain.move(51ms, 0.51).at(51ms), is(0.51));
  EXPECT_THAT(chain.move(52ms, 0.52).at(52ms), is(0.52));
}

TEST(Snapback, HidesTheSwingPastCentre) {
  Chain chain = stick("{ kind = 'snapback' }");
  EXPECT_THAT(chain.move(0ms, 1).at(0ms), is(1));
  EXPECT_THAT(chain.move(500ms, 0.2).at(500ms), is(0.2));
  EXPECT_THAT(chain.move(504ms, -0.6, 0.1).at(520ms), is(0));
}

TEST(Snapback, PassesATurnThatIsMeant) {
  EXPECT_THAT(stick("{ kind = 'snapback' }").move(0ms, 1).move(500ms, -1).at(500ms), is(-1));
  Chain gentle = stick("{ kind = 'snapback' }");
  EXPECT_THAT(gentle.move(0ms, 1).move(500ms, -0.4).at(559ms), is(0));
  EXPECT_THAT(gentle.at(560ms), is(-0.4));
  EXPECT_TRUE(gentle.filters.settled());
}

TEST(Chain, ResetGoesToRestAndForgets) {
  Chain chain = stick("{ kind = 'average', window = '10ms' }, { kind = 'lowpass', rc = '0ms' }");
  chain.move(0ms, 1).at(5ms);
  chain.filters.reset();
  EXPECT_TRUE(chain.filters.settled());
  EXPECT_THAT(chain.at(6ms), is(0));
  EXPECT_THAT(chain.move(7ms, -1).at(7ms), is(-0.1));
}

TEST(Chain, RestartJumpsAndMovesTheGrid) {
  Chain chain = stick("{ kind = 'lowpass', rc = '1ms' }");
  chain.move(0ms, 1).at(300us);
  chain.filters.restart(300us);
  EXPECT_THAT(chain.at(300us), is(1));
  EXPECT_THAT(chain.move(400us, 0).at(1299us), is(1));
  EXPECT_THAT(chain.at(1300us), is(0.5));
}

}  // namespace
}  // namespace retap::test
