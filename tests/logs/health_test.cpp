#include "summary/health.hpp"

#include "logs/imported.hpp"

namespace retap::test {
namespace {

using namespace std::chrono_literals;

/// A pad whose stick counts in thousandths.
class Health : public testing::Test {
 protected:
  enum : std::uint32_t { kX, kY, kButton };

  void at(Micros time, std::uint32_t channel, std::int32_t value,
          RecordKind kind = RecordKind::value) {
    const Record record{.time = time, .kind = kind, .index = channel, .value = value};
    meter_.write(header_, {&record, 1});
  }

  DeviceHealth until(Micros end) {
    meter_.finish(header_, end);
    return meter_.devices().at(0);
  }

 private:
  static Channel axis(Control control) {
    return {.type = ChannelType::absolute, .control = control, .min = -1000, .max = 1000};
  }

  TakeHeader header_{
      .devices = {{}},
      .channels = {
          axis(Control::pad_leftx), axis(Control::pad_lefty), {.control = Control::pad_a}}};
  HealthMeter meter_;
};

TEST_F(Health, FindsTheRateOfADeviceThatOftenHasNothingToSay) {
  Micros time{};
  for (int i = 0; i < 600; ++i) {
    time += i % 3 == 0 ? (i % 2 == 0 ? 3900us : 4100us) : (i % 3 + 1) * 4ms;
    at(time, kX, i % 2);
    at(time + 6us, kY, i % 2);
  }
  const auto rate = until(time).rate;
  ASSERT_TRUE(rate);
  EXPECT_NEAR(rate->period_us, 4000, 1);
  EXPECT_NEAR(rate->jitter_us, 100, 1);
}

TEST_F(Health, GivesNoRateFromAFewSamples) {
  for (int i = 0; i < 5; ++i) at(i * 4ms, kX, i);
  EXPECT_FALSE(until(1s).rate);
}

TEST_F(Health, FindsWhereAStickRestsBetweenPushes) {
  for (int i = 0; i < 200; ++i) at(i * 10ms, kX, i % 2 == 0 ? 190 : 210);
  at(2s, kX, 950);
  at(3s, kX, -900);
  at(4s, kY, 1000);
  at(5s, kY, -1000);
  EXPECT_THAT(health_lines(until(6s)),
              ElementsAre("report rate: 100 Hz, with 0us of jitter", "gaps: none",
                          "pad.lstick: rests at (0.200, 0.000), trembles by 0.0100, ranges from "
                          "(-0.900, -1.000) to (0.950, 1.000)",
                          "pad.lstick: a dead zone that suits is inner = 0.25, outer = 0.88"));
}

TEST_F(Health, SuggestsNothingForAStickThatIsNeverLetGo) {
  at(0ms, kX, 800);
  EXPECT_FALSE(until(5s).axes.at(0).rest);
}

TEST_F(Health, TellsBounceFromFastTaps) {
  int level = 0;
  for (const Micros time : {0ms, 40ms, 80ms, 82ms, 85ms, 120ms, 134ms, 170ms, 185ms})
    at(time, kButton, level ^= 1);
  EXPECT_EQ(health_lines(until(1s)).back(),
            "switch bounce: 2 on pad.a, the first at 85ms, the shortest 3ms long");
}

TEST_F(Health, CountsGaps) {
  at(30ms, 0, 0, RecordKind::gap);
  at(70ms, 0, 0, RecordKind::gap);
  EXPECT_EQ(health_lines(until(1s)).at(1), "gaps: 2, the first at 30ms");
}

}  // namespace
}  // namespace retap::test
