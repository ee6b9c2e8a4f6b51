#include <csignal>
#include <functional>

#include "subjects.hpp"
#include "support/process.hpp"

namespace retap::test {
namespace {

constexpr const char* kLostJumpTest =
    "test \"jumps while crouching\"\nat 100ms press pad.b\nat 200ms tap pad.a\n"
    "expect once state:jumping\n";

/// A repository in `repo`, whose commits are tagged `c0`, `c1` and so on.
class Repository : public Workshop {
 public:
  /// `files` gives a line of the shell that writes the files of each commit.
  Repository(int commits, const std::function<std::string(int)>& files) {
    std::string line =
        "set -e; export GIT_CONFIG_GLOBAL=/dev/null; mkdir tmp; git init -q repo; cd repo; "
        "echo out > .gitignore";
    for (int commit = 0; commit < commits; ++commit) {
      line += fmt::format(
          "; {0}; git add -A; git -c user.name=test -c user.email=test@example.org commit -q "
          "--allow-empty -m 'change {1}'; git tag c{1}",
          files(commit), commit);
    }
    EXPECT_EQ(shell(line).err, "");
  }

  [[nodiscard]] std::string hash(int commit) const {
    return shell(fmt::format("git -C repo rev-parse c{}", commit)).out;
  }

  /// Of every file in the checkout and in its `.git`.
  [[nodiscard]] std::string checksums() const {
    return shell("find repo -type f -exec cksum {} + | sort; ls tmp").out;
  }

  [[nodiscard]] Outcome bisect(const std::string& arguments) const {
    return shell(fmt::format("cd repo && TMPDIR={} retap bisect {}", path("tmp"), arguments));
  }

  /// The files of a commit whose `build.sh` makes this build of the subject, or fails.
  static std::string building(const std::string& build) {
    const std::string subject = build_path("tests/analyses/subject_" + build);
    const std::string script =
        build.empty()
            ? "echo syntax error; exit 1"
            : fmt::format("mkdir -p out; cp {0} out/game; cp {0}.so out/game.so", subject);
    return fmt::format("echo {} > build.sh", shell_word(script));
  }
};

std::string bad_from_five(int commit) {
  return Repository::building(commit == 2 || commit == 3 || commit == 7 ? ""
                              : commit < 5                              ? "good"
                                                                        : "bad");
}

TEST(Bisect, NamesTheCommitForEachKindOfGameAndTouchesNothing) {
  const Repository repo(12, bad_from_five);
  repo.write("repo/build.sh", "an edit that is not committed");
  repo.write("repo/new/lib.retap", std::string("game lib ../out/game.so\n") + kLostJumpTest);
  repo.write("repo/new/run.retap", std::string("game run ../out/game\n") + kLostJumpTest);
  repo.write("outside.retap", std::string("game lib repo/out/game.so\n") + kLostJumpTest);
  const std::string before = repo.checksums();
  for (const std::string& script :
       std::vector<std::string>{"new/lib.retap", "new/run.retap", "../outside.retap",
                                "../outside.retap --game run:" + repo.path("repo/out/game")}) {
    const Outcome outcome = repo.bisect(script + " --good c0 --bad HEAD --build 'sh build.sh'");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(outcome.out.ends_with('\n' + repo.hash(5))) << script << '\n' << outcome.out;
    EXPECT_NE(outcome.out.find("(the build exited with status 1)"), std::string::npos);
  }
  EXPECT_EQ(repo.checksums(), before);
}

TEST(Bisect, UsesEachCommitsBindingsWithTodaysTake) {
  const Repository repo(9, [](int commit) {
    // Commit 4 lacks the action that the test requires, and commit 2 has no bindings that load.
    return fmt::format(
        "echo old > play.txt; printf '[[bind]]\\naction = \"dash\"\\ncontrol = \"pad.{}\"\\n"
        "[[bind]]\\naction = \"jump\"\\ncontrol = \"pad.{}\"\\n' > input.toml",
        commit == 4 ? "y" : "b",
        commit == 2  ? "nothing"
        : commit < 6 ? "a"
                     : "x");
  });
  repo.write("repo/play.txt", "at 0ms tap pad.b\nat 100ms tap pad.a\n");
  repo.write("repo/t.retap",
             "bindings input.toml\ntest \"t\"\nat 0ms play play.txt\nrequire once action:dash\n"
             "expect once action:jump\n");
  const nlohmann::json report = repo.json("bisect repo/t.retap --good c0 --bad c8");
  EXPECT_EQ(report["first_bad"].get<std::string>() + '\n', repo.hash(6));
  EXPECT_EQ(report["tested"][2]["subject"], "change 4");
  EXPECT_EQ(report["tested"][2]["mark"], "skip");
}

TEST(Bisect, FindsACrashAndAHang) {
  const Repository repo(
      4, [](int commit) { return Repository::building(commit < 2 ? "good" : "bad"); });
  for (const char* lines :
       {"at 0ms move pad.leftx to 1\nat 5ms tap pad.x", "at 0ms tap pad.guide"}) {
    repo.write("repo/t.retap", fmt::format("game lib out/game.so\ntest \"t\"\n{}\n"
                                           "expect no state:glitch\n",
                                           lines));
    const Outcome outcome =
        repo.bisect("t.retap --good c0 --bad c3 --build 'sh build.sh' --timeout 2s");
    EXPECT_TRUE(outcome.out.ends_with(repo.hash(2))) << outcome.out << outcome.err;
  }
}

TEST(Bisect, ListsTheSuspectsWhereSkippedCommitsHideTheFirst) {
  const Repository repo(6, [](int commit) {
    // Commit 2 builds without a fault, but makes no game.
    if (commit == 2) return std::string("echo true > build.sh");
    return Repository::building(commit < 2 ? "good" : commit == 3 ? "" : "bad");
  });
  repo.write("repo/t.retap", std::string("game lib out/game.so\n") + kLostJumpTest);
  const nlohmann::json report =
      repo.json("bisect repo/t.retap --good c0 --bad c5 --build 'sh build.sh'", 1);
  EXPECT_TRUE(report["first_bad"].is_null());
  std::string subjects;
  for (const nlohmann::json& suspect : report["suspects"]) subjects += suspect["subject"];
  EXPECT_EQ(subjects, "change 4change 3change 2");
}

TEST(Bisect, ChecksBothEnds) {
  const Repository repo(7, bad_from_five);
  repo.write("repo/t.retap", std::string("game lib out/game.so\n") + kLostJumpTest);
  const std::string start = "bisect repo/t.retap --build 'sh build.sh' ";
  EXPECT_TRUE(repo.refuses(start + "--good c0 --bad c4", "nothing fails at --bad c4"));
  EXPECT_TRUE(repo.refuses(start + "--good c5 --bad c6", "fails too at --good c5"));
  EXPECT_TRUE(repo.refuses(start + "--good c2 --bad c6", "syntax error"));
  EXPECT_TRUE(repo.refuses(start + "--good c6 --bad c0", "swap"));
  EXPECT_TRUE(repo.refuses(start + "--good c0 --bad c99", "\"c99\" is no commit"));
  EXPECT_TRUE(repo.refuses(start + "--good c0", "--bad REV"));
  EXPECT_TRUE(
      repo.bisect("t.retap --build 'sh build.sh' --good c4 --bad c5").out.ends_with(repo.hash(5)));
}

TEST(Bisect, CtrlCLeavesNothingBehind) {
  const Repository repo(7, bad_from_five);
  repo.write("repo/t.retap", std::string("game lib out/game.so\n") + kLostJumpTest);
  const std::string before = repo.checksums();
  // As in a hook of git's, where these variables lead to the user's checkout.
  Process bisecting(
      repo, fmt::format("env TMPDIR={0}/tmp GIT_DIR={0}/repo/.git GIT_WORK_TREE={0}/repo retap "
                        "bisect repo/t.retap --good c0 --bad c5 --build 'echo $$ > {0}/new; "
                        "mv {0}/new {0}/builder; exec sleep 600'",
                        repo.path()));
  ASSERT_TRUE(eventually([&] { return repo.has("builder"); })) << bisecting.err();
  EXPECT_EQ(bisecting.end_with(SIGINT).err, "retap: interrupted\n");
  EXPECT_EQ(repo.checksums(), before);
  EXPECT_FALSE(std::filesystem::exists("/proc/" + std::to_string(std::stoi(repo.read("builder")))));
}

TEST(Bisect, StepServesGitBisectRun) {
  const Repository repo(12, bad_from_five);
  repo.write("t.retap", std::string("game lib repo/out/game.so\n") + kLostJumpTest);
  const Outcome outcome = repo.shell(
      "cd repo && git bisect start c11 c0 && "
      "git bisect run retap bisect ../t.retap --step --build 'sh build.sh' && "
      "git rev-parse refs/bisect/bad");
  EXPECT_TRUE(outcome.out.ends_with(repo.hash(5))) << outcome.out << outcome.err;
  EXPECT_EQ(repo.status("bisect t.retap --step --build false"), 125);
  EXPECT_EQ(repo.status("bisect missing.retap --step"), 125);
}

TEST(Bisect, RunsEachCommitsOwnProgramForAGameThatIsAClass) {
  // Stand-ins for builds of a program that registers its game and calls retap::main.
  const Repository repo(4, [](int commit) {
    return fmt::format("echo 'exec retap \"$@\" --set bug={}' > main.sh",
                       commit < 3 ? "none" : "eaten_press");
  });
  repo.write("repo/t.retap",
             "game platformer\nrates 30hz\ntest \"t\"\nat 105ms tap pad.a for 10ms\n"
             "expect once state:jumping\n");
  const Outcome outcome = repo.shell(
      "cd repo && mkdir out && cp \"$(command -v retap)\" out/tests && out/tests bisect t.retap "
      "--good c0 --bad c3 --build 'mkdir -p out && install main.sh out/tests'");
  EXPECT_TRUE(outcome.out.ends_with(repo.hash(3))) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace retap::test
