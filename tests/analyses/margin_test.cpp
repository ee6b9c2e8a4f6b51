#include "subjects.hpp"

namespace retap::test {
namespace {

/// When the platformer first gives this event for the input, in its own fixed steps of 240 Hz.
double step_time_of(const Workshop& shop, const std::string& input, const std::string& name) {
  shop.write("input.txt", input);
  std::istringstream trace(shop.shell("retap replay input.txt --game platformer --json").out);
  for (std::string line; std::getline(trace, line);) {
    const nlohmann::json event = nlohmann::json::parse(line);
    if (event["name"] == name) return event["step"].get<double>() * 1e6 / 240;
  }
  return 0;
}

nlohmann::json presses_of(const Workshop& shop, const std::string& script,
                          const std::string& flags = "") {
  shop.write("in.retap", script);
  return shop.json("margin in.retap " + flags)["tests"][0]["presses"];
}

TEST(Margin, GivesThePlatformersBufferAndAftertouch) {
  const Workshop shop;
  const double landing = step_time_of(shop, "at 105ms tap pad.a", "grounded");
  const double edge = step_time_of(shop, "at 0ms press key.d", "falling");
  for (const auto& [settings, buffer, aftertouch] :
       {std::tuple("", 100'000, 80'000),
        {"set buffer 137ms\nset coyote 61ms\n", 137'000, 61'000}}) {
    const std::string start = fmt::format(
        "game platformer\n{}rates 30hz vary(24hz,144hz,seed=7)\ntest \"t\"\n", settings);
    const nlohmann::json buffered = presses_of(
        shop, start + "at 105ms tap pad.a\nat 720ms tap pad.a\nexpect count state:jumping == 2",
        "--from 200ms --limit 100ms");
    const nlohmann::json late = presses_of(shop,
                                           start +
                                               "at 0ms press key.d\nat 530ms tap key.space\n"
                                               "expect once state:jumping before 700ms",
                                           "--from 200ms --limit 100ms");
    for (const int rate : {0, 1}) {
      const double earliest = 720'000 - buffered[0]["rates"][rate]["early_us"].get<double>();
      const double latest = 530'000 + late[0]["rates"][rate]["late_us"].get<double>();
      EXPECT_NEAR(landing - earliest, buffer, 1000);
      EXPECT_NEAR(latest - edge, aftertouch, 1000);
    }
  }
}

TEST(Margin, DiffersByRateAndSaysWhereItFoundNoEdge) {
  const Workshop shop;
  shop.write("in.retap",
             "game lib good.so\nrates 10hz 100hz\ntest \"t\"\nat 30ms tap pad.a\n"
             "expect once state:jumping before 250ms\n");
  EXPECT_EQ(shop.shell("retap margin in.retap").out,
            "in.retap:3: \"t\"\n"
            "  press                        rate    may come early by   may come late by\n"
            "  at 30ms tap pad.a for 50ms   10hz    30ms or more        170ms (to 200ms)\n"
            "                               100hz   30ms or more        210ms (to 240ms)\n");
}

TEST(Margin, FindsAFailureThatLastsUnderAMillisecondOfEachFrame) {
  const Workshop shop;
  // The tap fits between two frames only if it starts within 0.33 ms after one.
  const nlohmann::json rate =
      presses_of(shop,
                 "game platformer\nset bug eaten_press\nrates 30hz\ntest \"t\"\n"
                 "at 310ms tap pad.a for 33ms\nexpect once state:jumping\n")[0]["rates"][0];
  EXPECT_NEAR(rate["early_us"].get<double>(), 9'667, 100);
  EXPECT_NEAR(rate["late_us"].get<double>(), 23'333, 100);
}

TEST(Margin, MovesThePressesOfATakeAndTakesACrashForAFailure) {
  const Workshop shop;
  shop.write("play.txt",
             "at 100ms move pad.leftx to 1\nat 300ms move pad.leftx to 0\n"
             "at 340ms press pad.x\nat 400ms release pad.x\n");
  const nlohmann::json presses =
      presses_of(shop, "game run ./bad\ntest \"t\"\nat 0ms play play.txt\nexpect once input:pad.x",
                 "--limit 50ms");
  ASSERT_EQ(presses.size(), 1);
  EXPECT_NEAR(presses[0]["rates"][0]["early_us"].get<double>(), 40'000, 100);
  EXPECT_EQ(presses[0]["rates"][0]["fails_earlier"], true);
  EXPECT_EQ(presses[0]["rates"][0]["fails_later"], false);
}

TEST(Margin, AWaitMovesWithThePressThatItCountsFrom) {
  const Workshop shop;
  const nlohmann::json presses =
      presses_of(shop,
                 "test \"t\"\nat 100ms tap pad.a\nwait input:pad.a within 10ms as a\n"
                 "at a+50ms tap pad.b\nexpect once input:pad.b before a+70ms",
                 "--limit 40ms");
  EXPECT_EQ(presses[0]["rates"][0]["early_us"], 40'000);
  EXPECT_EQ(presses[1]["after"], "a");
  EXPECT_EQ(presses[1]["rates"][0]["late_us"], 19'900);
}

TEST(Margin, NeedsAPassingTestWithAPress) {
  const Workshop shop;
  shop.write("fails.retap", "test \"t\"\nat 1s tap pad.a\nexpect no input:pad.a");
  shop.write("idle.retap", "test \"t\"\nexpect no input:pad.a");
  EXPECT_EQ(shop.json("margin fails.retap", 1)["tests"][0]["fails"], true);
  EXPECT_TRUE(shop.refuses("margin idle.retap", "no press"));
}

}  // namespace
}  // namespace retap::test
