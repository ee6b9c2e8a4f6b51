#include <gtest/gtest.h>

#include "workspace.hpp"

namespace retap::test {
namespace {

std::string snapshot_of_tap(const std::string& time, const std::string& more = "") {
  return kTestHead + "rates 30hz 60hz\nat " + time + " tap pad.a\nexpect snapshot\n" + more;
}

TEST(Snapshot, IsWrittenOnlyByAccept) {
  const Workspace work;
  const Outcome first = work.test(snapshot_of_tap("105ms"));
  expect_outcome(first, 1, "there is none yet");
  EXPECT_FALSE(work.has("a.t.snap"));
  const std::string candidate = work.read("a.t.snap.new");

  expect_outcome(work.shell(command_in(first.out, "accept")), 0, "wrote a.t.snap");
  EXPECT_EQ(work.read("a.t.snap"), candidate);
  EXPECT_FALSE(work.has("a.t.snap.new"));
  expect_outcome(work.test(snapshot_of_tap("105ms")), 0);
}

TEST(Snapshot, NamesTheFirstLineThatDiffers) {
  const Workspace work;
  work.test(snapshot_of_tap("105ms"), "--accept");
  const std::string accepted = work.read("a.t.snap");
  expect_outcome(work.test(snapshot_of_tap("106ms")), 1,
                 "expected   frame 4 105.000ms input:pad.a\n"
                 "    actual     frame 4 106.000ms input:pad.a\n");
  expect_outcome(work.test(snapshot_of_tap("105ms", "run 140ms")), 1,
                 "actual     the end of the trace");
  expect_outcome(work.test(snapshot_of_tap("105ms", "at 1s tap pad.y")), 1,
                 "expected   the end of the trace");
  expect_outcome(work.test(snapshot_of_tap("105ms", "at 1s move mouse.move by 2 1")), 1,
                 "> frame 30  1000.000ms  look.x = 2\n      frame 30  1000.000ms  look.y = 1");
  expect_outcome(work.test(snapshot_of_tap("105ms", "rates 30hz 90hz")), 1, "fails at   90hz\n");
  EXPECT_EQ(work.read("a.t.snap"), accepted);
}

TEST(Snapshot, AcceptingOneRateKeepsTheOthers) {
  const Workspace work;
  work.test(snapshot_of_tap("105ms"), "--accept");
  expect_outcome(work.test(snapshot_of_tap("106ms"), "--accept --rate 30hz"), 0);
  expect_outcome(work.test(snapshot_of_tap("106ms")), 1, "fails at   60hz\n");
  expect_outcome(work.test(snapshot_of_tap("105ms")), 1, "fails at   30hz\n");
}

TEST(Snapshot, AcceptHidesNoOtherFailure) {
  const Workspace work;
  expect_outcome(work.test(snapshot_of_tap("105ms", "require no action:jump"), "--accept"), 1);
  EXPECT_FALSE(work.has("a.t.snap"));
  expect_outcome(work.test(snapshot_of_tap("105ms", "expect no action:jump"), "--accept"), 1);
}

TEST(Snapshot, SurvivesWindowsLineEndsAndRefusesOtherFiles) {
  const Workspace work;
  work.test(snapshot_of_tap("105ms"), "--accept");
  expect_outcome(work.shell(R"(sed -i 's/$/\r/' a.t.snap && retap test a.retap)"), 0);
  work.write("a.t.snap", "retap snapshot 2\n");
  expect_outcome(work.test(snapshot_of_tap("105ms")), 2, "a.t.snap:1: the snapshot has version 2");
  work.write("a.t.snap", "my notes\n");
  expect_outcome(work.test(snapshot_of_tap("105ms"), "--accept"), 2, "this is no snapshot");
  EXPECT_EQ(work.read("a.t.snap"), "my notes\n");
}

TEST(Snapshot, EachNameHasItsOwnFileBesideTheScript) {
  const Workspace work;
  std::string script;
  int time = 0;
  for (const std::string name : {"a b", "a-b", "A B", "../a b", "a/b"}) {
    script +=
        "test \"" + name + "\"\nat " + std::to_string(++time) + "ms tap pad.a\nexpect snapshot\n";
  }
  expect_outcome(work.test(script, "--accept -j2"), 0);
  expect_outcome(work.test(script), 0);
  EXPECT_EQ(work.shell("ls a.*.snap | wc -l").out, "5\n");
}

}  // namespace
}  // namespace retap::test
