// The dodger has random enemies, a smoothed stick and loading screens of random length.
#include <gmock/gmock.h>

#include <csignal>
#include <set>

#include "support/xvfb.hpp"
#include "ways.hpp"

namespace retap::test {
namespace {

using testing::HasSubstr;

class LiveDodger : public testing::TestWithParam<std::string> {};

/// Sweeps the stick and taps the dash for longer than a level lasts, so also across a loading.
void play_dodger(const Xvfb& display) {
  std::string moves;
  for (int turn = 0; turn < 16; ++turn) {
    moves += "mousemove " + std::to_string(450 + turn * 37 % 130) + " 384 sleep 0.1 key space ";
  }
  display.xdotool(moves + "keydown a sleep 0.1 key space sleep 0.1 keyup a");
}

TEST_P(LiveDodger, ReplaysEveryTimeAndNamesWhereChangedCodeDiffers) {
  const Xvfb display;
  const Scratch scratch;
  const std::string game = " --game " + shell_word(game_flag(GetParam(), "dodger", "fixtures"));
  Process recorder(scratch, display.on_display("retap record -o a.take --json --seed 42" + game));
  ASSERT_TRUE(recorder.says(R"("name":"playing")")) << recorder.err();
  play_dodger(display);
  ASSERT_TRUE(recorder.says(R"("step":150)")) << recorder.err();
  const Outcome played = recorder.end_with(SIGINT);
  ASSERT_EQ(played.status, 0) << played.err;
  ASSERT_THAT(played.out, HasSubstr(R"("name":"dashing")"));
  ASSERT_THAT(played.out, testing::ContainsRegex(R"("steer","value":-?0\.[0-9]{4})"));

  const std::string replay = "retap replay a.take --rate recorded --json";
  std::set<std::string> timings;
  for (int again = 0; again < 20; ++again) {
    const Outcome replayed = scratch.shell(replay + game);
    ASSERT_EQ(replayed.status, 0) << replayed.err;
    ASSERT_THAT(replayed.err, HasSubstr("frames match the recorded play"));
    timings.insert(replayed.out);
  }
  EXPECT_GT(timings.size(), 1) << "loading should take another time on each run";

  const Outcome changed =
      scratch.shell(replay + " --game " + shell_word(game_flag(GetParam(), "changed_dodger")));
  EXPECT_EQ(changed.status, 1);
  EXPECT_THAT(changed.err, testing::ContainsRegex("frame [0-9]+ .* differs: player.x"));
}

INSTANTIATE_TEST_SUITE_P(Ways, LiveDodger, testing::Values("lib", "run"), kNameOfWay);

}  // namespace
}  // namespace retap::test
