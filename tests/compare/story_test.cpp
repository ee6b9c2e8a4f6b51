#include <gmock/gmock.h>

#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

// docs/finding-a-bug.md has the way to this script.
TEST(Story, TheShrunkTestLeadsToTheCommit) {
  const Scratch scratch;
  ASSERT_EQ(scratch.shell(shell_word(source_path("fixtures/story/make-story")) + " hop").status, 0);
  scratch.write("hop/small.retap",
                "game sdl ./hop\nrates 30hz 144hz\ntest t\nat 100ms tap key.return\nat 310ms tap "
                "key.up for 20ms\n"
                "expect each input:key.up -> screen:change within 150ms");
  const auto in_hop = [&](const std::string& line) {
    const Outcome outcome = scratch.shell("cd hop && " + line);
    EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome.out << outcome.err;
    return outcome.out;
  };
  const std::string culprit = in_hop("git log --format=%H --grep 'Jump only while'");
  const std::string head = in_hop("git rev-parse HEAD");
  EXPECT_THAT(in_hop("retap bisect small.retap --good v1 --bad main --build 'sh build.sh'"),
              testing::EndsWith(culprit));
  EXPECT_EQ(in_hop("git status --porcelain && git rev-parse HEAD"), head);
}

}  // namespace
}  // namespace retap::test
