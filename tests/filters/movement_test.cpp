#include "chain.hpp"
#include "support/property.hpp"

namespace retap::test {
namespace {

TEST(Movement, HasOneTotalAt125HzAndAt8kHz) {
  const auto total = [](Micros report) {
    Chain chain = mouse(R"({ kind = 'scale', per = 3 }, { kind = 'lowpass', rc = '15ms' },
        { kind = 'invert', y = true }, { kind = 'average', window = '7ms' })");
    const double counts = ratio(report, 125us);
    for (Micros time = report; time <= 80ms; time += report) chain.move(time, counts, 2 * counts);
    return chain.moved_by(2s);
  };
  EXPECT_THAT(total(8ms), is(213.333333, -426.666666));
  EXPECT_THAT(total(125us), is(213.333333, -426.666666));
}

TEST(Movement, IsSpreadByALowpass) {
  Chain chain = mouse("{ kind = 'lowpass', rc = '1ms' }");
  EXPECT_THAT(chain.move(1ms, 8).moved_by(1ms), is(4));
  EXPECT_THAT(chain.moved_by(2ms), is(2));
  EXPECT_THAT(chain.moved_by(1s), is(2));
}

TEST(Movement, IsNotLostAtARestart) {
  Chain chain = mouse("{ kind = 'lowpass', rc = '1ms' }");
  EXPECT_THAT(chain.move(1ms, 8).moved_by(1ms), is(4));
  chain.filters.restart(1ms);
  EXPECT_THAT(chain.moved_by(1ms), is(4));
  EXPECT_THAT(chain.move(2ms, 2).moved_by(1s), is(2));
}

TEST(Speed, TurnsAPositionIntoMovement) {
  Chain chain = stick("", "speed = 180");
  EXPECT_THAT(chain.move(100ms, 1, -0.5).move(1100ms, 0).moved_by(5s), is(180, -90));
  EXPECT_TRUE(chain.filters.settled());
}

// Ticking through a century would take hours, so the test only ends if the gap is skipped.
TEST(Speed, CrossesAnyGapInOneStep) {
  Chain chain = stick("{ kind = 'lowpass', rc = '0ms' }, { kind = 'snapback' }", "speed = 2");
  EXPECT_THAT(chain.move(1ms, 1).moved_by(3'000'000'000s), is(6e9));
}

TEST(Chain, GivesTheSameHoweverTimeIsCutAndWhenCopied) {
  const std::string smoothing = "{ kind = 'average', window = '9ms' }, { kind = 'lowpass' }";
  const std::vector<Chain> chains{
      stick("{ kind = 'snapback' }, { kind = 'deadzone' }, { kind = 'settle' }, " + smoothing),
      stick("{ kind = 'curve', exponent = 1.7 }", "speed = 0.37"),
      mouse(smoothing + ", { kind = 'scale', per = 7 }"),
      {"axis2", "pad.accel", smoothing + ", { kind = 'tilt', still = '30ms' }"}};
  check_property(100, [&] {
    const auto pick = [](int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); };
    Chain whole = chains[pick(4)];
    Chain cut = whole;
    Micros time{};
    for (int step = 0; step < 20; ++step) {
      const double x = pick(2001) / 1000.0 - 1;
      const double y = pick(2001) / 1000.0 - 1;
      whole.move(time, x, y);
      cut.move(time, x, y);
      const Micros next = time + Micros{1 + pick(80'000)};
      for (Micros frame = time; frame < next; frame += Micros{1 + pick(30'000)}) cut.at(frame);
      cut = Chain(cut);
      RC_ASSERT(cut.at(next - 1us) == whole.at(next - 1us));
      RC_ASSERT(cut.moved_by(next - 1us) == whole.moved_by(next - 1us));
      time = next;
    }
    whole.at(time + 10s);
    RC_ASSERT(whole.filters.steady());
  });
}

}  // namespace
}  // namespace retap::test
