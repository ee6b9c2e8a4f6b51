#include <gtest/gtest.h>

#include "workspace.hpp"

namespace retap::test {
namespace {

TEST(BadScript, ASettingGetsItsLineAndCause) {
  Workspace().expect_all(
      2, "test t\nexpect no input:pad.a\n",
      {{"rate 30hz", R"(a.retap:3: no line starts with "rate"; did you mean "rates"?)"},
       {"rates", "a.retap:3: expected a rate"},
       {"rates 30", "a.retap:3: "},
       {"rates vary(24hz", "a.retap:3: "},
       {"rates recorded", "frame marks"},
       {"phases 0", "a.retap:3: expected a number of phases from 1"},
       {"sampler poled", "a.retap:3: unknown sampler \"poled\""},
       {"run 5", "a.retap:3: expected a time"},
       {"run 1s 2s", "a.retap:3: expected the end of the line"},
       {"set coyote", "a.retap:3: expected the setting's value"},
       {"game", "a.retap:3: expected a game's name"},
       {"game platfromer", R"(a.retap:3: unknown game "platfromer"; did you mean "platformer"?)"},
       {"game platformer\nset bug nope", "a.retap:3: "},
       {"game lib missing.so", "a.retap:3: "},
       {"game run ./missing", "a.retap:3: "},
       {"bindings missing.toml", "a.retap:3: missing.toml: "},
       {"include missing.inc", "a.retap:3: missing.inc: "},
       {"include a.retap", "a.retap:3: the includes form a cycle"},
       {"restore missing.take at 1s", "a.retap:3: missing.take: "},
       {"allow gap", "a.retap:3: expected \"gaps\""},
       {"xfail", "a.retap:3: expected a reason"},
       {"test t", "a.retap:3: the test at line 1 has the same name"},
       {"test two words", "a.retap:3: a test's name is one word, or is all in quotes"},
       {"test \"open", "a.retap:3: a quote is not closed"}});
}

TEST(BadScript, ATimedLineGetsItsLineAndCause) {
  Workspace().expect_all(
      2, kTestHead + "expect no action:jump\n",
      {{"at 105 tap pad.a", "a.retap:4: expected a time"},
       {"at -5ms tap pad.a", "a.retap:4: expected a time"},
       {"at 99999999999999999999s tap pad.a", "a.retap:4: expected a time"},
       {"at 1ms", "a.retap:4: expected what happens"},
       {"at 1ms tapp pad.a", R"(a.retap:4: unknown verb "tapp"; did you mean "tap"?)"},
       {"at 1ms tap pad.q", "a.retap:4: unknown control \"pad.q\""},
       {"at 1ms move pad.lstick to 2 0", "a.retap:4: expected a number from -1 to 1"},
       {"at 1ms push mneu", R"(a.retap:4: unknown context "mneu"; did you mean "menu"?)"},
       {"at 1ms tag gronded", R"(a.retap:4: unknown tag "gronded"; did you mean "grounded"?)"},
       {"at 1ms disable jmup", "a.retap:4: "},
       {"at 1ms push menu@99", "a.retap:4: the player after @"},
       {"at 1ms play missing.take", "a.retap:4: missing.take: "},
       {"at 1ms play a.take from 2s to 1s", "a.retap:4: nothing plays"},
       {"at landed+1ms tap pad.a", "a.retap:4: \"landed\" is no time, and no wait above"},
       {"wait action:jump within 1s", "a.retap:4: expected \"as\""},
       {"wait action:jump within 1s as end", "a.retap:4: \"end\" cannot name a wait"},
       {"wait action:jump within 1s as a\nwait action:jump within 1s as a",
        "a.retap:5: a wait above already has the name"}});
}

TEST(BadScript, AnExpectationGetsItsLineAndCause) {
  Workspace().expect_all(
      2, kTestHead,
      {{"expect", "a.retap:3: expected an expectation"},
       {"expect onse action:jump",
        R"(a.retap:3: unknown expectation "onse"; did you mean "once"?)"},
       {"expect once jump", "a.retap:3: \"jump\" is no event"},
       {"expect once action:jump soon", "a.retap:3: expected at, before, after"},
       {"expect once action:jump because lost", "a.retap:3: only a drop has a reason"},
       {"expect count action:jump = 2", "a.retap:3: expected ==, !=, <, <=, > or >="},
       {"expect count action:jump == -1", "a.retap:3: expected a count"},
       {"expect each input:pad.a action:jump", "a.retap:3: expected \"->\""},
       {"expect latency input:pad.a -> action:jump < 2", "a.retap:3: expected \"frames\""},
       {"expect latency input:pad.a -> action:jump p101 < 1s", "a.retap:3: expected a percentile"},
       {"expect value move.x == 1", "a.retap:3: expected at TIME, at step N, at end, always"},
       {"expect value move.x == 0,5 at end", "a.retap:3: expected a number such as 0.5"},
       {"expect value move.x == 1 +- -1 at end", "a.retap:3: \"-1\" is no tolerance"},
       {"expect value move.x < fast at end", "a.retap:3: expected a number, not \"fast\""},
       {"on 60hz once action:jump", "a.retap:3: "}});
}

TEST(BadScript, AnotherFileIsBlamedAtItsOwnLine) {
  const Workspace work;
  work.write("bad.toml", "[[bind]]\naction = \"jump\"\ncontrol = \"pad.q\"\n");
  work.write("bad.inc", "phases 2\nphases many\n");
  work.write("tests.inc", "test t\n");
  work.write("bad.txt", "at 1ms tap pad.a\nat 2ms tap pad.q\n");
  work.expect_all(2, "test t\nexpect no input:pad.a\n",
                  {{"bindings bad.toml", "bad.toml:3: unknown control"},
                   {"include bad.inc", "bad.inc:2: expected a number of phases"},
                   {"include tests.inc", "tests.inc:1: an included file holds only settings"},
                   {"at 0ms play bad.txt", "bad.txt:2: unknown control"}});
}

TEST(BadScript, WhatIsNoScriptIsRefused) {
  const Workspace work;
  expect_outcome(work.test("at 1ms tap pad.a"), 2, "a.retap:1: this line belongs in a test");
  expect_outcome(work.test(std::string("test t\n\0\1", 9)), 2, "a.retap:2: a zero byte");
  expect_outcome(work.shell("retap test missing.retap"), 2, "missing.retap: ");
}

TEST(BadScript, NoTestRunsUntilAllScriptsAreRead) {
  const Workspace work;
  work.write("z.retap", "nonsense");
  const Outcome outcome = work.test("test t\nexpect no input:pad.a", "z.retap");
  expect_outcome(outcome, 2, "z.retap:1: ");
  EXPECT_EQ(outcome.out, "");
}

TEST(Limits, OfRunsAreRefusedByName) {
  Workspace().expect_all(
      2, "test t\nexpect no input:pad.a\n",
      {{"phases 100001", "a.retap:3: so many phases are past the limit of 100,000 runs a test"},
       {"rates 30hz 60hz\nphases 50001", "a.retap:4: 100002 runs are past the limit of 100,000"},
       {"rates 10001hz", "10,000"},
       {"rates 0.5hz", "10,000"},
       {"rates 10000hz\nrun 10000s", "a.retap:4: a run of 10000s at 10000hz is past the limit"},
       {"at 9999999s tap pad.a", "past the limit of 100 million frames"}});
}

TEST(Limits, OfSizeAreRefusedByName) {
  const Workspace work;
  const std::string test = "test t\nexpect no input:pad.a\n";
  expect_outcome(work.test(test + std::string(1 << 20, '#')), 0);
  expect_outcome(work.test(test + std::string((1 << 20) + 1, '#')), 2,
                 "a.retap:3: this line is over the limit of 1 MiB");
  // The file is all zero bytes, so reading any of it would give another message.
  expect_outcome(work.shell("truncate -s 67108865 big.retap && retap test big.retap"), 2,
                 "big.retap: past the limit of 64 MiB a script");
  expect_outcome(work.test(test + "include big.retap"), 2, "past the limit of 64 MiB a script");
}

TEST(SavedForms, GiveTheCleanScriptsResult) {
  Workspace().expect_all(
      1, "",
      {{"\xef\xbb\xbftest t\r\nat 1ms tap pad.a\r\n\r\nexpect no input:pad.a\r\n", "a.retap:4: "},
       {"test t\rat 1ms tap pad.a\r\rexpect no input:pad.a\r", "a.retap:4: "},
       {"TEST t\n\tAT 1MS TAP PAD.A  \n# why\n Expect\xc2\xa0NO Input:Pad.A # why", "a.retap:4: "},
       {"rates 30Hz, vary(24hz, 144hz, seed=7)\ntest t\nexpect once input:pad.a",
        "fails at   30hz, vary(24hz,144hz,seed=7)"}});
}

}  // namespace
}  // namespace retap::test
