#include <gmock/gmock.h>

#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

Outcome compare_fixture(const std::string& game, const std::string& flags) {
  const std::string take = game == "brawler" ? "/bout.take" : "/play.take";
  return Scratch().shell("retap compare " + shell_word(source_path("fixtures/" + game + take)) +
                         " --game " + game + " " + flags);
}

TEST(FixtureBugs, WithNoBugNothingDiffers) {
  const std::string rates = "--phases 8 --rates 30hz 60hz 144hz 240hz 'vary(24hz,144hz,seed=7)'";
  for (const Outcome& outcome :
       {compare_fixture("platformer", rates + " recorded"), compare_fixture("brawler", rates),
        compare_fixture("brawler", "--set bug=none --set bug=none")}) {
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, testing::HasSubstr("No outcome differs."));
  }
}

TEST(FixtureBugs, EachIsFound) {
  struct Bug {
    std::string game;
    std::string flags;
    std::string finding;
  };
  const std::string across_rates = " --rates 30hz 240hz --phases 8";
  for (const Bug& bug : std::vector<Bug>{
           {"platformer", "--set bug=jump_height" + across_rates, "player.peak goes up to "},
           {"platformer", "--set bug=eaten_press" + across_rates,
            "1 of 4 presses of key.space is lost at 30hz"},
           {"platformer", "--set bug=none --set bug=late_anim", "anim:jump comes 1 frame later"},
           {"platformer", "--set bug=none --set bug=fast_diagonal", "player.speed is 8.48"},
           {"brawler", "--set bug=unsettled_stick" + across_rates, "state:walk is missing"},
           {"brawler", "--set bug=none --set bug=update_order", "anim:jab comes 1 frame later"}}) {
    const Outcome outcome = compare_fixture(bug.game, bug.flags);
    EXPECT_EQ(outcome.status, 1) << bug.flags << outcome.err;
    EXPECT_THAT(outcome.out, testing::HasSubstr(bug.finding));
  }
}

}  // namespace
}  // namespace retap::test
