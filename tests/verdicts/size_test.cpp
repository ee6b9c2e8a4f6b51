// Long takes and large scripts, under a cap on memory.

#include "frail_game.hpp"

namespace retap::test {
namespace {

class Size : public FrailGame {
 protected:
  void SetUp() override {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    GTEST_SKIP() << "a sanitizer needs terabytes of addresses";
#endif
  }

  Outcome within(int mebibytes, const std::string& command) const {
    return scratch.shell("ulimit -v " + std::to_string(mebibytes * 1024) + " && retap " + command);
  }

  /// A test of this many `at` lines, and this many expectations.
  void write_script(int lines, int expectations) const {
    std::string script = "test \"large\"\n";
    for (int line = 0; line < lines; ++line)
      script += "at " + std::to_string(line * 2) + "ms tap pad.a for 1ms\n";
    for (int line = 0; line < expectations; ++line) {
      script += "expect once input:pad.a at " + std::to_string(line * 2) + "ms\n";
    }
    scratch.write("a folder with a long name/large.retap", script);
  }
};

TEST_F(Size, NoRunIsHeldInMemory) {
  std::string input;
  for (int second = 0; second < 1200; second += 2) {
    input += "at " + std::to_string(second) +
             "s move pad.lstick to 0.9 0.5 over 1s\nat +1s move pad.lstick to -0.9 -0.5 over 1s\n";
  }
  scratch.write("long.txt", input);
  scratch.write(
      "t.retap",
      "game platformer\nrates 30hz 144hz\ntest \"t\"\nat 0s play long.txt\nexpect snapshot");
  for (const char* command : {"test t.retap --accept", "test t.retap",
                              "compare long.txt --game platformer --rates 30hz 144hz",
                              "draft long.txt --game platformer --rates 30hz 144hz --phases 1"}) {
    EXPECT_THAT(within(128, command), EndsSaying(0, "")) << command;
  }
}

TEST_F(Size, AScriptAtItsLimitsRunsAndOnePastThemIsRefused) {
  write_script(500'000, 99'999);
  EXPECT_THAT(within(512, "test a*/large.retap"), EndsSaying(0, "1 test"));
  write_script(500'001, 1);
  EXPECT_THAT(within(512, "test a*/large.retap"),
              EndsSaying(2, "large.retap:500002: past the limit"));
  write_script(1, 100'000);
  EXPECT_THAT(within(512, "test a*/large.retap"), EndsSaying(2, "past the limit of 100,000 lines"));
}

TEST_F(Size, RunningOutOfMemoryIsNotTheGamesFault) {
  write_script(100'000, 99'999);
  for (const int mebibytes : {96, 128, 160, 192}) {
    const Outcome outcome = within(mebibytes, "test a*/large.retap --game platformer");
    EXPECT_THAT(outcome, EndsSaying(2, "out of memory")) << mebibytes;
    EXPECT_THAT(outcome.out, testing::Not(testing::HasSubstr("the game"))) << mebibytes;
  }
}

}  // namespace
}  // namespace retap::test
