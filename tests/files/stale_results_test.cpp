#include "project.hpp"

namespace retap::test {
namespace {

class StaleResults : public Project {
 protected:
  std::string files_in(const std::string& folder) const {
    return out("cd " + folder +
               " && find . -mindepth 1 -not -type d -printf '%P\\n' -o -empty "
               "-printf '%P/\\n' | LC_ALL=C sort");
  }

  static std::string test(const std::string& name, const std::string& count) {
    return "test " + name + "\nat 0s tap pad.a\nexpect " + count + " input:pad.a\n";
  }

  int run(const std::string& words) const { return scratch.shell("retap " + words).status; }
};

TEST_F(StaleResults, AShorterReplayLeavesNoPictureOfTheLongerOne) {
  for (const char* mine : {"frame-1.png", "frame-000009.png.txt", "frame-of-mine.png"}) {
    scratch.write(std::string("out/") + mine, "mine");
  }
  out("retap replay p.txt --run 200ms --pictures out -- ./plain_sdl");
  ASSERT_TRUE(scratch.has("out/frame-000009.png"));
  out("retap replay p.txt --run 10ms --pictures out -- ./plain_sdl");
  EXPECT_EQ(files_in("out"),
            "frame-000000.png\nframe-000001.png\nframe-000009.png.txt\nframe-1.png\n"
            "frame-of-mine.png\n");
}

TEST_F(StaleResults, AReplayThatLastsLeavesNothingOfAnEarlierCrash) {
  scratch.write("out/pictures/frame-000003.png", "of another game");
  scratch.write("out/trace.jsonl", "mine");
  ASSERT_EQ(run("replay p.txt --game run:./faulty --set fault=crash --artifacts out"), 1);
  EXPECT_EQ(files_in("out"), "game-output.txt\ntrace.jsonl\n");
  out("retap replay p.txt --game run:./faulty --artifacts out");
  EXPECT_EQ(files_in("out"), "trace.jsonl\n");
}

TEST_F(StaleResults, AShardClearsItsOwnTestsAlone) {
  scratch.write("s/a.retap", "rates 30hz\n" + test("one", "no") + test("two", "no"));
  ASSERT_EQ(run("test s --artifacts out"), 1);
  scratch.write("out/s/a/two/notes.txt", "mine");
  scratch.write("out/s/a/mine/report.txt", "mine: all of it");
  scratch.write("s/a.retap", test("one", "once") + test("two", "no"));

  out("retap test s --shard 1/2 --artifacts out/");
  EXPECT_EQ(files_in("out/s/a"),
            "mine/report.txt\ntwo/30hz.phase-0/trace.jsonl\ntwo/notes.txt\ntwo/report.txt\n");
  ASSERT_EQ(run("test s --shard 2/2 --artifacts out"), 1);
  EXPECT_EQ(files_in("out/s/a"),
            "mine/report.txt\ntwo/60hz.phase-0/trace.jsonl\ntwo/notes.txt\ntwo/report.txt\n");
}

TEST_F(StaleResults, ThoseOfARenamedTestAndADeletedScriptGo) {
  for (const char* script : {"s/a.retap", "s/b.retap", "other.retap"}) {
    scratch.write(script, test("old", "no"));
  }
  ASSERT_EQ(run("test s other.retap --artifacts out"), 1);
  scratch.write("s/a.retap", test("new", "once"));
  out("retap test s/a.retap --artifacts out");
  EXPECT_EQ(out("ls out/s"), "b\n");
  out("rm s/b.retap && retap test s --artifacts out");
  EXPECT_EQ(files_in("out"), "other/old/60hz.phase-0/trace.jsonl\nother/old/report.txt\n");
}

TEST_F(StaleResults, ANewSnapshotIsNeverOneOfAnEarlierRun) {
  const std::string other = "test other\nat 0s tap pad.a\nexpect snapshot\n";
  const std::string snapshot = "game lib ../g.so\nat 0s tap pad.a\nexpect snapshot\n";
  const std::string first = "test a\n" + snapshot + other;
  for (const std::string& later :
       {"test a\nset fault crash\n" + snapshot, test("a", "once"), test("b", "once")}) {
    scratch.write("s/t.retap", first);
    ASSERT_EQ(run("test s"), 1);
    ASSERT_TRUE(scratch.has("s/t.a.snap.new"));
    scratch.write("s/t.retap", later + other);
    run("test s --shard 1/2");
    EXPECT_EQ(files_in("s"), "t.other.snap.new\nt.retap\n") << later;
  }
}

TEST_F(StaleResults, AFileThatMustStayIsNotTakenForOne) {
  out("mkdir out && cp k.take out/frame-000001.png && cp p.txt out/game-output.txt");
  expect_refused("replay p.txt --pictures out -- ./plain_sdl", "this is a take");
  expect_refused("replay out/game-output.txt --artifacts out", "reads this file");
}

}  // namespace
}  // namespace retap::test
