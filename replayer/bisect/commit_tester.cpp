#include "bisect/commit_tester.hpp"

#include "bisect/tool.hpp"
#include "expect/snapshot_file.hpp"
#include "expect/wording.hpp"
#include "files/output_file.hpp"
#include "script/format_script.hpp"

namespace retap {
namespace fs = std::filesystem;

CommitTester::CommitTester(const std::vector<ScriptTest>& tests, const BisectOptions& options,
                           const WorkTree& tree, const Relocation& relocation)
    : options_(options), tree_(tree), trials_(options.game) {
  for (const ScriptTest& test : tests) {
    tests_.push_back(relocation.moved(test));
    if (test.settings.game.kind == GameKind::registered) {
      program_ = relocation.moved(fs::read_symlink("/proc/self/exe"));
    }
  }
}

void CommitTester::follow(const Marking& bad_end) {
  std::vector<ScriptTest> failing;
  failing.reserve(bad_end.failing.size());
  for (const std::size_t index : bad_end.failing) failing.push_back(tests_[index]);
  if (!failing.empty()) tests_ = std::move(failing);
  breaking_is_bad_ = bad_end.broke;
}

/// What earlier commits built stays, for speed, but for the game itself: a commit must never be
/// judged by another's.
void CommitTester::check_out(const std::string& hash) const {
  std::vector<std::optional<fs::path>> games{program_};
  for (const ScriptTest& test : tests_) games.push_back(file_of(test.settings.game));
  for (const std::optional<fs::path>& game : games) {
    if (game && game->string().starts_with(tree_.top().string()) && fs::exists(*game)) {
      tree_.git({"--literal-pathspecs", "clean", "--force", "--quiet", "-x", "--", *game});
    }
  }
  tree_.git({"checkout", "--quiet", "--force", "--detach", hash, "--"});
}

Marking CommitTester::mark(const std::string& hash) {
  check_out(hash);
  if (std::optional<Marking> unbuilt = build_in(tree_.top(), options_.build)) return *unbuilt;
  for (const ScriptTest& test : tests_) {
    // A game starts in its script's folder, which may be newer than this commit.
    std::error_code ignored;
    fs::create_directories(test.settings.game.directory, ignored);
  }
  if (program_ && fs::exists(*program_)) return mark_in_own_program();
  Marking marking = mark_by_tests(tests_, trials_);
  if (marking.broke && !breaking_is_bad_) marking.mark = Mark::skip;
  return marking;
}

Marking CommitTester::mark_in_own_program() const {
  const std::string script = tree_.scratch() / "today.retap";
  write_report(script, format_script(tests_, tree_.scratch()));
  for (const ScriptTest& test : tests_) {
    ScriptTest copy = test;
    copy.source.place.file = script;
    std::error_code has_none;
    fs::copy_file(snapshot_path(test), snapshot_path(copy), has_none);
  }
  std::vector<std::string> words{*program_, "bisect", script, "--step"};
  if (!options_.game.home.empty()) words.insert(words.end(), {"--home", options_.game.home});
  if (options_.game.timeout) {
    words.insert(words.end(), {"--timeout", format_time(*options_.game.timeout)});
  }
  const ToolResult result = run_tool(words, {});
  if (result.end.is_clean()) return {};
  const bool is_bad = result.end.code == static_cast<int>(Mark::bad);
  const std::string said = first_line(result.output);
  const std::size_t colon = said.find(": ");
  return {is_bad ? Mark::bad : Mark::skip,
          colon == std::string::npos ? "it " + describe_end(result.end) : said.substr(colon + 2)};
}

}  // namespace retap
