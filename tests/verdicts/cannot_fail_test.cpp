#include "frail_game.hpp"

namespace retap::test {
namespace {

class CannotFail : public FrailGame {};

TEST_F(CannotFail, IsRefused) {
  struct Empty {
    std::string settings;
    std::string lines;
    std::string words;
  };
  const std::string platformer = "game platformer\nrates 30hz 60hz";
  const std::string sdl = "game sdl ./frail";
  const std::string tap = "at 105ms tap pad.a\nexpect ";
  const std::string jump = tap + "latency input:pad.a -> state:jumping ";
  for (const auto& [settings, lines, words] : std::vector<Empty>{
           {"", "at 5ms tap key2.a\nexpect no input:key2.a", "key2 merges into key"},
           {platformer, "at 5ms tap mouse3.left\nexpect no input:mouse3.left.up", "mouse3 merges"},
           {"declare state:dead", tap + "no state:dead", "the test has no game"},
           {platformer, tap + "count state:jumping >= 0", "every count is at least 0"},
           {platformer, tap + "no state:jumping at 105ms", "no run has a frame at 105ms"},
           {platformer, tap + "count state:jumping < 1 between 101ms and 110ms",
            "no run has a frame"},
           {platformer,
            "at 105ms tap pad.a\nwait state:jumping within 1s as up\n"
            "expect no action:jump between up and 50ms",
            "ends before it starts"},
           {platformer, tap + "order input:pad.a.up input:pad.a each frame", "no frame has two"},
           {platformer, jump + ">= 0 frames", "every latency is at least 0"},
           {platformer, jump + "< 10s if answered", "no pair takes that long"},
           {platformer, tap + "same input:pad.a input:pad.a.up", "every run gets the same input"},
           {"game platformer\nrates 60hz hitch(60hz,at=9s,for=1s)", tap + "same state:jumping",
            "the very same frames"},
           {sdl + " capped\nrates 60hz 144hz", "at 105ms tap key.space\nexpect same print:moved",
            "at every rate"},
           {sdl, tap + "no print:\"a\\nb\"", "never holds a line end"},
           {sdl, tap + "value screen.hash != \"black\" always", "sixteen hexadecimal digits"},
           {sdl, "expect no screen:change", "the test has none"},
           {sdl, tap + "no drop:pad.a", "the game has no bindings"},
           {sdl, tap + "no output:force", "unknown event"},
           {sdl + "\nset screen.score 64,0,9,9\nrates 30hz 60hz",
            tap + "same value screen.score.hash at end", "outside the game's picture of 64x48"}}) {
    EXPECT_THAT(test(settings, lines), EndsSaying(2, words)) << lines;
  }
}

TEST_F(CannotFail, ItsNearKinAreNot) {
  EXPECT_EQ(test("", "at 0ms assign key2@2\nat 5ms tap key2.a\nexpect once input:key2.a").status,
            0);
  const std::string rare =
      "at 505ms tap pad.a\nexpect once state:jumping\nexpect no state:jumping at 105ms";
  EXPECT_EQ(test("game platformer\nrates 30hz 200hz", rare).status, 0);
  EXPECT_THAT(test("game platformer\nrates 30hz 200hz", rare, "--rate 30hz"),
              EndsSaying(0, "not checked"));
  EXPECT_EQ(test("game sdl ./frail capped\nrates 30hz 144hz",
                 "at 105ms tap key.space\nexpect same print:moved")
                .status,
            0);
}

}  // namespace
}  // namespace retap::test
