#include <gmock/gmock.h>

#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

using testing::HasSubstr;

TEST(Story, FromAnEatenJumpToThePressTheCauseAndTheCommit) {
  const Scratch scratch;
  const auto in_hop = [&](const std::string& line, int status) {
    const Outcome outcome = scratch.shell("cd hop && " + line);
    EXPECT_EQ(outcome.status, status) << line << '\n' << outcome.out << outcome.err;
    return outcome.out;
  };
  ASSERT_EQ(scratch.shell(shell_word(source_path("fixtures/story/make-story")) + " hop").status, 0);
  ASSERT_EQ(in_hop("git rev-list --count HEAD", 0), "64\n");

  const std::string compared =
      in_hop("retap compare bug.take --game lib:hop.so --rates 30hz 60hz", 1);
  EXPECT_THAT(compared,
              HasSubstr("The first difference is at 7:12.516666: state:jumping is missing"));

  const std::string next = compared.substr(compared.find("Next: ") + 6);
  EXPECT_THAT(in_hop(next, 0),
              HasSubstr("pad.a was down for 20ms, between frames 12975 and 12976"));

  in_hop("retap draft bug.take --game lib:hop.so --around 'the jump got eaten' -o eaten.retap", 0);
  in_hop("retap test eaten.retap", 0);
  in_hop("sed -i 's/# expect each/expect each/' eaten.retap && retap test eaten.retap", 1);

  in_hop("retap shrink eaten.retap -o small.retap", 0);
  EXPECT_LE(std::stoi(in_hop("grep -c '^ *at ' small.retap", 0)), 5);
  in_hop("retap test small.retap", 1);

  const std::string culprit = in_hop("git log --format=%H --grep 'Jump only while'", 0);
  const std::string head = in_hop("git rev-parse HEAD", 0);
  EXPECT_THAT(in_hop("retap bisect small.retap --good v1 --bad main --build 'sh build.sh'", 0),
              testing::EndsWith(culprit));
  EXPECT_EQ(in_hop("git status --porcelain && git rev-parse HEAD", 0), head);
}

}  // namespace
}  // namespace retap::test
