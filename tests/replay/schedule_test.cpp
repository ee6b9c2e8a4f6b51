#include "run/schedule.hpp"

#include <gmock/gmock.h>

#include "runs.hpp"

namespace retap::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::int64_t> frame_times(const std::string& rate, int count, Phase phase = {}) {
  Schedule schedule(parse_rate(rate), phase, nullptr);
  std::vector<std::int64_t> times(count);
  for (std::int64_t& time : times) time = schedule.next().count();
  return times;
}

TEST(Schedule, SteadyFramesAreRoundedDownAndNeverDrift) {
  EXPECT_THAT(frame_times("30hz", 5), ElementsAre(0, 33'333, 66'666, 100'000, 133'333));
  EXPECT_EQ(frame_times("59.94hz", 599'401).back(), 10'000'000'000);
}

TEST(Schedule, APhaseIsAShareOfAFrame) {
  EXPECT_THAT(frame_times("30hz", 2, {3, 8}), ElementsAre(12'500, 45'833));
  EXPECT_EQ(frame_times("vary(24hz,144hz,seed=7)", 1, {1, 2}).front(), 6'944 / 2);
}

TEST(Schedule, AHitchIncludesItsStartAndExcludesItsEnd) {
  EXPECT_THAT(frame_times("hitch(100hz,at=20ms,for=30ms)", 4),
              ElementsAre(0, 10'000, 50'000, 60'000));
}

TEST(Schedule, VaryDrawsFromSplitMix64) {
  // The generator's first two numbers from seed 0, as its authors publish them.
  const std::int64_t first = 6'944 + 0xe220a8397b1dcdafULL % (41'666 - 6'944 + 1);
  const std::int64_t second = 6'944 + 0x6e789e6aa1b965f4ULL % (41'666 - 6'944 + 1);
  EXPECT_THAT(frame_times("vary(24hz,144hz,seed=0)", 3), ElementsAre(0, first, first + second));
}

TEST(Schedule, RatesReadBackAsTheyPrint) {
  for (const char* text : {"30hz", "59.94hz/polled", "recorded", "hitch(60hz,at=90ms,for=120ms)",
                           "vary(24hz,144hz,seed=18446744073709551615)/latched"}) {
    EXPECT_EQ(format_rate(parse_rate(text)), text);
  }
  EXPECT_EQ(format_rate(parse_rate("VARY(24Hz, 144Hz, Seed=7)")), "vary(24hz,144hz,seed=7)");
}

TEST(Schedule, ABadRateGetsItsCause) {
  for (const auto& [text, cause] :
       std::map<std::string, std::string>{{"60", "is no rate"},
                                          {"0.5hz", "from 1 to 10,000 Hz"},
                                          {"10001hz", "from 1 to 10,000 Hz"},
                                          {"vary(144hz,24hz,seed=1)", "the lower rate comes first"},
                                          {"vary(24hz,144hz,seed=x)", "a varying rate is written"},
                                          {"vary(", "a varying rate is written"},
                                          {"hitch(60hz,at=90ms)", "a hitch is written"},
                                          {"30hz/poled", "unknown sampler"}}) {
    const std::string& rate = text;
    EXPECT_THAT([&] { parse_rate(rate); }, ThrowsMessage<Error>(HasSubstr(cause))) << text;
  }
}

TEST(Schedule, RecordedNeedsFrameMarks) {
  EXPECT_THAT([] { trace_of("at 1ms tap pad.a", with_bindings("", "recorded")); },
              ThrowsMessage<Error>(HasSubstr("needs frame marks")));
}

TEST(Schedule, ARunOfTooManyFramesIsRefused) {
  EXPECT_THAT([] { trace_of("at 20000s tap pad.a", with_bindings("", "10000hz")); },
              ThrowsMessage<Error>(HasSubstr("100 million frames")));
}

}  // namespace
}  // namespace retap::test
