// What a CI job asks of `retap test`.
#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "workspace.hpp"

namespace retap::test {
namespace {

constexpr const char* kPassFailAndSkip = R"(test "passes"
expect no input:pad.a
test "</script><b>\"& ]]> \x01\xff é"
at 1ms tap pad.a
expect no input:pad.a # <!-- 100% &amp;
test "known"
xfail "<a href=\"x\">"
expect once input:pad.a
)";

/// `count` tests, of which each third fails, named `PREFIX 0.` and so on.
std::string numbered_tests(const std::string& prefix, int count) {
  std::string script;
  for (int index = 0; index < count; ++index) {
    script += "test \"" + prefix + ' ' + std::to_string(index) + ".\"\n" +
              (index % 3 == 2 ? "expect once input:pad.a\n" : "expect no input:pad.a\n");
  }
  return script;
}

std::string xpath(const Workspace& work, const std::string& query) {
  const Outcome outcome = work.shell("xmllint --xpath " + shell_word(query) + " junit.xml");
  return outcome.out + outcome.err;
}

TEST(Choosing, AFolderMeansEveryScriptUnderItOnce) {
  const Workspace work;
  work.write("in/b.retap", numbered_tests("b", 1));
  work.write("in/a/deep.RETAP", numbered_tests("a", 1));
  work.write("in/notes.txt", "no script");
  expect_outcome(work.shell("retap test in/b.retap in"), 0,
                 "ok    in/a/deep.RETAP:1  a 0.\nok    in/b.retap:1  b 0.\n\n2 tests");
}

TEST(Choosing, FiltersAndLinesPickTests) {
  const Workspace work;
  expect_outcome(work.test(numbered_tests("t", 12), "--filter 't 1'"), 1, "3 tests in 3 runs");
  expect_outcome(work.shell("retap test a.retap --filter ' 0.' --filter ' 1.'"), 0, "2 tests in");
  expect_outcome(work.shell("retap test a.retap:4"), 0, "a.retap:3  t 1.\n\n1 test in");
}

TEST(Workers, ChangeNothingInTheOutput) {
  const Workspace work;
  const Outcome alone = work.test(numbered_tests("t", 40));
  expect_outcome(alone, 1, "40 tests in 40 runs: 27 passed, 13 failed");
  EXPECT_EQ(work.test(numbered_tests("t", 40), "-j 4").out, alone.out);
}

TEST(Flags, BadValuesAreRefused) {
  const Workspace work;
  for (const ScriptCase& bad : ScriptCases{{"--shard 0/2", "is no shard"},
                                           {"--shard 3/2", "is no shard"},
                                           {"--shard 2", "is no shard"},
                                           {"-j 0", "--jobs"},
                                           {"--timeout 5", "--timeout"},
                                           {"--timeout 0s", "--timeout"},
                                           {"--junit a.retap", "this is a script's name"},
                                           {"--junit no/junit.xml", "its folder does not exist"}}) {
    expect_outcome(work.test(numbered_tests("t", 1), bad.lines), 2, bad.says);
  }
}

TEST(Junit, CountsEachOutcomeAndKeepsTextAsText) {
  const Workspace work;
  expect_outcome(work.test(kPassFailAndSkip + std::string("test typo\nexpect no input:pad.q"),
                           "--junit junit.xml"),
                 2);
  EXPECT_EQ(xpath(work, "concat(/*/@tests, /*/@failures, /*/@errors, /*/@skipped)"), "4111\n");
  EXPECT_EQ(xpath(work, "string(//testcase[failure]/@name)"), "</script><b>\"& ]]> \uFFFD é\n");
  EXPECT_EQ(xpath(work, "string(//skipped/@message)"), "xfail: <a href=\"x\">\n");
  EXPECT_EQ(xpath(work, "concat(//testcase[error]/@file, ':', //testcase[error]/@line)"),
            "a.retap:9\n");
  EXPECT_EQ(
      xpath(work, "contains(//failure, 'a.retap:5: expect no input:pad.a # <!-- 100% &amp;')"),
      "true\n");
}

TEST(Json, IsOneObjectWithEachFailure) {
  const Workspace work;
  expect_outcome(work.test(kPassFailAndSkip, "--json > out.json"), 1);
  EXPECT_EQ(work.shell(R"(jq -c '[.passed, .failed, .xfail], [.tests[].status], (.tests[1] |
              .name[:14], (.failures[0] | [.line, .expected, .fails_at, .frames[0]]))' out.json)")
                .out,
            R"([1,1,1]
["passed","failed","xfail"]
"</script><b>\"&"
[5,"no input:pad.a",[{"rate":"60hz","phase":"0/1"}],{"frame":1,"t_us":1000,"text":"input:pad.a","marked":true}]
)");
}

TEST(Artifacts, AreLeftByFailuresAlone) {
  const Workspace work;
  const Outcome outcome = work.test(numbered_tests("t", 2) +
                                        "test bad\nrates 30hz 60hz\n"
                                        "at 1ms tap pad.a\non 60hz expect no input:pad.a",
                                    "--artifacts out");
  expect_outcome(outcome, 1, "Artifacts: out/a/bad");
  EXPECT_EQ(work.shell("find out -type f | sort").out,
            "out/a/bad/60hz.phase-0/trace.jsonl\nout/a/bad/report.txt\n");
  expect_outcome(outcome, 1, work.read("out/a/bad/report.txt"));
  expect_outcome(work.shell("jq -r .name out/a/bad/*/trace.jsonl"), 0, "pad.a.up\n");
}

TEST(Shards, AreEvenAndStableAndTogetherHoldEachTestOnce) {
  const Workspace work;
  work.write("in/a.retap", numbered_tests("a", 7));
  work.write("in/b/c.retap", numbered_tests("c", 1));
  work.write("in/d.retap", numbered_tests("d", 6));
  const auto names_in = [&](const std::string& arguments) {
    work.shell("retap test --junit junit.xml " + arguments);
    std::istringstream lines(xpath(work, "//testcase/@name"));
    std::vector<std::string> names;
    for (std::string line; std::getline(lines, line);) names.push_back(line);
    return names;
  };
  std::vector<std::string> dealt;
  for (const std::string shard : {"1/4", "2/4", "3/4", "4/4"}) {
    const std::vector<std::string> names = names_in("in --shard " + shard);
    EXPECT_TRUE(names.size() == 3 || names.size() == 4) << shard;
    EXPECT_EQ(names_in("in/d.retap \"$PWD/in/b\" ./in/a.retap -j2 --shard " + shard), names);
    dealt.insert(dealt.end(), names.begin(), names.end());
  }
  const std::vector<std::string> all = names_in("in");
  EXPECT_EQ(all.size(), 14);
  EXPECT_TRUE(std::ranges::is_permutation(dealt, all));
}

TEST(Shards, OneMayBeEmpty) {
  const Workspace work;
  expect_outcome(work.test(numbered_tests("t", 1), "--shard 2/2 --junit junit.xml"), 0);
  EXPECT_EQ(xpath(work, "string(/*/@tests)"), "0\n");
}

TEST(Annotations, PointGitHubAtTheFailingLine) {
  const Workspace work;
  work.write("a,b.retap", "test \"x::y\\n::z\"\n\nexpect once input:pad.a # 100%");
  const Outcome outcome = work.shell("GITHUB_ACTIONS=true retap test a,b.retap | grep '^ *::'");
  expect_outcome(outcome, 0,
                 "::error file=a%2Cb.retap,line=3,title=x%3A%3Ay %3A%3Az::"
                 "  a,b.retap:3: expect once input:pad.a # 100%25%0A");
  EXPECT_EQ(std::ranges::count(outcome.out, '\n'), 1);
  work.write("bad.retap", "\nnonsense");
  expect_outcome(work.shell("GITHUB_ACTIONS=true retap test bad.retap | cat"), 0,
                 "::error file=bad.retap,line=2,");
}

}  // namespace
}  // namespace retap::test
