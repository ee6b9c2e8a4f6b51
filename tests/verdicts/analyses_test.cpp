// What `compare`, `latency`, `draft` and `why` say of an unchanged game.

#include <nlohmann/json.hpp>

#include "frail_game.hpp"

namespace retap::test {
namespace {

class Analyses : public FrailGame {};

TEST_F(Analyses, CompareSaysWhatItComparedAndWhatItLeftOut) {
  const std::string compare = "retap compare taps.txt --rates 30hz 60hz ";
  EXPECT_THAT(
      scratch.shell(compare + "-- ./frail"),
      EndsSaying(
          0,
          "Compared: the events print:frail 1.0, print:moved; no value\nLeft out: screen.hash ("));
  EXPECT_THAT(scratch.shell(compare + "-- ./frail silent"), EndsSaying(0, "2 answered"));
  // Its first line is printed whatever the player does.
  EXPECT_THAT(scratch.shell(compare + "--ignore screen.hash -- ./frail silent"),
              EndsSaying(2, "Cannot tell"));
  EXPECT_THAT(scratch.shell(compare + "--ignore print: --ignore screen.hash -- ./frail"),
              EndsSaying(2, "print: (by --ignore)"));
  EXPECT_THAT(scratch.shell(compare), EndsSaying(2, "the input led to no action"));

  const auto report = nlohmann::json::parse(
      scratch.shell(compare + "--json --ignore screen.hash -- ./frail silent").out);
  EXPECT_EQ(report["same"], false);
  EXPECT_EQ(report["left_out"][0]["name"], "screen.hash");
}

TEST_F(Analyses, EachGivesTheRateThatTheGameReallyRanAt) {
  EXPECT_THAT(
      scratch.shell("retap compare taps.txt --rates 60hz 144hz --phases 2 -- ./frail capped"),
      EndsSaying(2, "60hz (ran at 40."));
  EXPECT_THAT(scratch.shell("retap compare taps.txt --rates 30hz 144hz -- ./frail capped"),
              EndsSaying(0, "Compared with 144hz (ran at 40."));
  for (const char* command : {"replay taps.txt -q", "latency taps.txt", "draft taps.txt",
                              "why taps.txt print:moved --at 100ms"}) {
    EXPECT_THAT(scratch.shell(std::string("retap ") + command + " -- ./frail capped"),
                EndsSaying(0, "which is 40."));
  }
  const std::string head = "game sdl ./frail capped\ntest \"t\"\nat 105ms tap key.space for 99ms\n";
  scratch.write("holds.retap", head + "expect once print:moved");
  scratch.write("fails.retap", head + "expect no print:moved");
  for (const char* command :
       {"test holds.retap", "margin holds.retap --limit 20ms", "stress holds.retap --seeds 1",
        "shrink fails.retap -o small.retap", "bisect fails.retap --step",
        "record -o play.take --duration 1s --rate 144hz -- ./frail capped"}) {
    const auto result = scratch.shell(std::string("SDL_VIDEODRIVER=dummy retap ") + command);
    EXPECT_THAT(result.out + result.err, testing::HasSubstr(", which is ")) << command;
  }
}

TEST_F(Analyses, ADraftIsATestOfTheGameOrIsRefused) {
  scratch.write("quick.txt", "at 105ms tap key.space for 10ms");
  EXPECT_THAT(scratch.shell("retap draft quick.txt --set fault=none -o d.retap --game run:" +
                            build_path("tests/games/faulty")),
              EndsSaying(2, "the game reports nothing there"));
  EXPECT_FALSE(scratch.has("d.retap"));
  EXPECT_THAT(scratch.shell("retap draft quick.txt -- ./frail"),
              EndsSaying(0, "rate\"\n  at 0ms play quick.txt\n  expect same print:moved"));
}

TEST_F(Analyses, WhyKnowsThePictureThatAnswersAPress) {
  EXPECT_THAT(scratch.shell("retap why taps.txt screen:change --at 105ms -- ./frail silent"),
              EndsSaying(0, "screen:change came at 116.666ms"));
  scratch.write("quick.txt", "at 105ms tap key.space for 10ms");
  EXPECT_THAT(scratch.shell("retap why quick.txt screen:change --at 105ms -- ./frail silent"),
              EndsSaying(0, "released 1.7 ms too soon"));
}

}  // namespace
}  // namespace retap::test
