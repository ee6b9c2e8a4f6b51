#include "frail_game.hpp"

namespace retap::test {
namespace {

class FreshWorkers : public FrailGame {
 protected:
  /// Status, output and page, without the progress lines of a slow run.
  std::string result_of(const std::string& start, const std::string& command) const {
    return scratch
        .shell("mkdir -p tmp; TMPDIR=$PWD/tmp " + start + " retap " + command +
               " --html p.html >out 2>err; echo $?; grep ^retap: err; cat out p.html; ls -A tmp")
        .out;
  }
};

TEST_F(FreshWorkers, GiveWhatCopiesGive) {
  scratch.write("b.toml", "[[bind]]\naction = 'jump'\ncontrol = 'pad.a'");
  scratch.write("t.retap", R"(rates 30hz vary(24hz,144hz,seed=7)
test "every kind of line"
  game platformer
  set bug eaten_press
  phases 2
  at 105ms tap pad.a for 20ms
  at 200ms move pad.lstick to 0.5 0 over 100ms
  wait action:jump after 0s within 1s as jumped
  at jumped+1s play taps.txt from 100ms to 1s
  require once input:pad.a between 100ms and 110ms
  expect order input:pad.a action:jump
  expect each input:pad.a -> state:jumping within 2 frames
  on 30hz expect latency input:pad.a -> action:jump p50 <= 40ms if answered
  expect value move.x >= 0 always after jumped
  expect same state:jumping
  expect same value player.peak at end +- 0.5
test "no game"
  bindings b.toml
  at 1s disable jump
  at 5ms tap pad.a
  expect once action:jump
test "a process that crashes"
  game sdl ./frail crash
  at 0s play taps.txt
  expect count print:moved == 2
test "a library that takes its worker with it"
  game lib )" + build_path("tests/games/libfaulty.so") +
                               R"(
  set fault exit
  expect value runs == 1 at end
)");
  const std::string copies = result_of("", "test t.retap -j2");
  EXPECT_THAT(copies, testing::HasSubstr("1 passed, 1 failed, 2 broken"));
  EXPECT_TRUE(result_of("RETAP_FRESH_WORKERS=1", "test t.retap -j2") == copies);

  const std::string latency =
      "latency taps.txt --bindings b.toml --rates 30hz 60hz --game sdl:./frail";
  EXPECT_THAT(result_of("", latency), testing::HasSubstr("screen:change"));
  EXPECT_TRUE(result_of("RETAP_FRESH_WORKERS=1", latency) == result_of("", latency));
}

TEST_F(FreshWorkers, AreStartedAfresh) {
  scratch.write("t.retap",
                "game run sh -c \"cat /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/cmdline\"\ntest "
                "\"t\"\nexpect no device:gap");
  EXPECT_THAT(scratch.shell("RETAP_FRESH_WORKERS=1 retap test t.retap"),
              EndsSaying(1, "retapworker"));
}

}  // namespace
}  // namespace retap::test
