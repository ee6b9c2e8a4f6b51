#include <gmock/gmock.h>

#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

/// The script, which must pass from another folder than the take's.
std::string drafted(const Scratch& scratch, const std::string& words) {
  const Outcome draft =
      scratch.shell("mkdir -p tests && retap draft --force -o tests/a.retap " + words);
  EXPECT_EQ(draft.status, 0) << draft.err;
  const Outcome test = scratch.shell("cd tests && retap test a.retap");
  EXPECT_EQ(test.status, 0) << test.out << test.err;
  return draft.status == 0 ? scratch.read("tests/a.retap") : "";
}

TEST(Draft, AWholeTakeGivesOutcomesLatenciesAndValues) {
  const std::string script = drafted(
      Scratch(), shell_word(source_path("fixtures/platformer/play.take")) + " --game platformer");
  for (const char* line : {"expect count state:jumping == 4",
                           "expect latency input:key.space -> present:jump <= 1 frame",
                           "expect value player.peak == 3.6"}) {
    EXPECT_THAT(script, testing::HasSubstr(line));
  }
  EXPECT_THAT(script, testing::Not(testing::HasSubstr("#")));
}

TEST(Draft, WhatHoldsOnlyAtSomeRatesIsAComment) {
  const Scratch scratch;
  scratch.write("a.txt", "at 105ms tap pad.a for 20ms");
  EXPECT_THAT(drafted(scratch, "a.txt --game platformer --set bug=eaten_press --phases 1"),
              testing::HasSubstr("  # expect same state:jumping  # fails at 30hz\n"));
}

TEST(Draft, TheSecondsAroundABookmarkStandAloneIfTheyCan) {
  const Scratch scratch;
  scratch.write("a.txt", "at 1s tap pad.a\nat 60105ms tap pad.a for 70ms\nat 61s bookmark here");
  EXPECT_THAT(drafted(scratch, "a.txt --game platformer --around here"),
              testing::HasSubstr("  at 2.105s tap pad.a for 70ms\n"));
}

TEST(Draft, ASituationThatNeedsThePastPlaysTheTakeFromItsStart) {
  const Scratch scratch;
  scratch.write("b.toml", "bind = [{action = 'honk', control = 'pad.a', hold = '9s'}]");
  scratch.write("a.txt", "at 51s tap pad.a for 10s\nat 90s tap pad.a");
  const std::string script = drafted(scratch, "a.txt --bindings b.toml --around 1:00");
  EXPECT_THAT(script, testing::HasSubstr("at 0ms play ../a.txt to 62s"));
  EXPECT_THAT(script, testing::HasSubstr("expect once action:honk"));
}

TEST(Draft, AContextThatAnEarlierActionEnteredIsPushed) {
  const Scratch scratch;
  scratch.write("b.toml",
                "context.default.on.enter = 'car'\ncontext.car = {}\n"
                "bind = [{action = 'enter', control = 'pad.y'},"
                "        {action = 'honk', control = 'pad.a', context = 'car'}]");
  scratch.write("a.txt", "at 1s tap pad.y\nat 60s tap pad.a\nat 90s tap pad.a");
  const std::string script = drafted(scratch, "a.txt --bindings b.toml --around 1:00");
  EXPECT_THAT(script, testing::HasSubstr("at 0ms push car"));
  EXPECT_THAT(script, testing::HasSubstr("expect once action:honk"));
}

TEST(Draft, WithNoGameItExpectsWhatTheAxesDo) {
  const Scratch scratch;
  scratch.write("b.toml",
                "action = {look.type = 'axis2', move.type = 'axis2'}\n"
                "bind = [{action = 'look', control = 'mouse.move'}, {action = 'move', control = "
                "'pad.lstick'}]");
  scratch.write("a.txt",
                "at 5ms move mouse.move by 3 0\nat 90ms move mouse.move by 4 0\n"
                "at 100ms move pad.lstick to -0.5 0\nat 400ms move pad.lstick to 0 0");
  const std::string script = drafted(scratch, "a.txt --bindings b.toml");
  EXPECT_THAT(script, testing::ContainsRegex("expect value look.x == 7 .*total"));
  EXPECT_THAT(script, testing::ContainsRegex("expect value move.x == -0.5 .*eventually"));
}

TEST(Draft, ANameWithALineFeedAddsNoLine) {
  const Scratch scratch;
  scratch.write("x\nxfail y.txt", "at 105ms tap pad.a");
  EXPECT_THAT(drafted(scratch, "$'x\\nxfail y.txt'"), testing::Not(testing::HasSubstr("\nxfail")));
}

TEST(Draft, RefusesWhatItCannotDo) {
  const Scratch scratch;
  scratch.write("a.txt", "at 105ms tap pad.a\nat 20s bookmark here");
  scratch.write("kept.retap", "kept");
  for (const char* flags :
       {"--around there", "--around 5:00", "--around here", "-o kept.retap", "-o a.txt --force"}) {
    EXPECT_EQ(scratch.shell(std::string("retap draft a.txt ") + flags).status, 2) << flags;
  }
  EXPECT_EQ(scratch.read("kept.retap"), "kept");
}

}  // namespace
}  // namespace retap::test
