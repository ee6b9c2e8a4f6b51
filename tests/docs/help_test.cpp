#include <gmock/gmock.h>

#include <sstream>

#include "support/scratch.hpp"

namespace retap::test {
namespace {

std::string completed(const std::string& words) {
  return Scratch()
      .shell("source <(retap completion) && COMP_WORDS=(retap " + words +
             ") && COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) && _retap && echo -n ${COMPREPLY[*]}")
      .out;
}

TEST(Help, TheShellCompletesCommandsFlagsAndRates) {
  EXPECT_EQ(completed("rec"), "record recover");
  EXPECT_EQ(completed("test --ju"), "--junit");
  EXPECT_EQ(completed("replay a.take --rate 3"), "30hz");
  EXPECT_EQ(completed("replay a"), "");
}

TEST(Help, EachCommandShowsAnExample) {
  std::istringstream commands(completed("''"));
  int count = 0;
  for (std::string command; commands >> command;) {
    if (command.starts_with('-')) continue;
    const std::string help = Scratch().retap({command, "--help"}).out;
    EXPECT_THAT(help, testing::ContainsRegex("Example:\n.*retap " + command));
    ++count;
  }
  EXPECT_GE(count, 18);
}

TEST(Help, ALimitOfNoTimeIsRefused) {
  for (const std::string line : {"replay a.take --timeout 0s", "margin a.retap --timeout 0ms",
                                 "record -o a.take --duration 0s"}) {
    const Outcome outcome = Scratch().shell("retap " + line);
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_THAT(outcome.err, testing::HasSubstr("must be longer than 0s"));
  }
}

TEST(Help, AnUnknownCommandGetsTheNearest) {
  const Outcome outcome = Scratch().retap({"replya"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("did you mean \"replay\""));
  EXPECT_THAT(Scratch().retap({"--version"}).out, testing::MatchesRegex("retap [0-9.]+\n"));
}

}  // namespace
}  // namespace retap::test
