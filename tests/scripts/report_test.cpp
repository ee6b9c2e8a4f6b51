#include <gtest/gtest.h>

#include "support/places.hpp"
#include "workspace.hpp"

namespace retap::test {
namespace {

// After a change of wording, run `retap test NAME.retap > NAME.txt` in reports/, and read the diff.
TEST(Report, HasItsExactText) {
  const std::string folder = source_path("tests/scripts/reports");
  int scripts = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::filesystem::path path = entry.path();
    if (path.extension() != ".retap") continue;
    const Outcome outcome =
        Scratch().shell("cd " + shell_word(folder) + " && env -u GITHUB_ACTIONS retap test " +
                        path.filename().string());
    EXPECT_EQ(outcome.out, read_whole_file(path.replace_extension(".txt")));
    ++scripts;
  }
  EXPECT_GT(scripts, 0);
}

TEST(Report, TheRerunCommandRunsJustThatCase) {
  const Workspace work;
  for (const std::string name :
       {"tap", "it's `id` $HOME; \\\"x\\\" *", "-j", "a\\nb\\x1b[2J", "é"}) {
    std::string script = "game platformer\nrates 240hz vary(24hz,144hz,seed=7)\nphases 4\n";
    for (const std::string& each : {name + " too", name}) {
      script += "test \"" + each + "\"\nat 105ms tap pad.a for 10ms\nexpect once state:jumping\n";
    }
    work.write("my tests/it's.retap", script);
    const Outcome all = work.shell("retap test my\\ tests/*.retap --set bug=eaten_press");
    EXPECT_EQ(all.out.find('\x1b'), std::string::npos);
    const Outcome one = work.shell(command_in(all.out.substr(all.out.find(".retap:7")), "rerun"));
    expect_outcome(one, 1, "fails at   vary(24hz,144hz,seed=7) (phase 0/4)\n");
    expect_outcome(one, 1, "it's.retap:9: expect once state:jumping");
    expect_outcome(one, 1, "1 test in 1 run: 0 passed, 1 failed");
  }
}

TEST(Report, TheRerunOfSameKeepsTheRunThatItWasComparedWith) {
  const Workspace work;
  const Outcome all = work.test(
      kTestHead +
      "rates 60hz 30hz/polled 144hz\nat 105ms tap pad.a for 7ms\nexpect same action:jump");
  expect_outcome(work.shell(command_in(all.out, "rerun")), 1,
                 "1 test in 2 runs: 0 passed, 1 failed");
}

TEST(Report, SaysWhenTheGameIsNotDeterministic) {
  Workspace().expect_all(1, "game restless\ntest t\n",
                         {{"expect value luck == 0 at end", "the game is not deterministic"}});
}

}  // namespace
}  // namespace retap::test
