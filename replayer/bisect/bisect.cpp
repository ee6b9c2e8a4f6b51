#include "bisect/bisect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "bisect/commit_tester.hpp"
#include "bisect/work_tree.hpp"
#include "live/stop_signals.hpp"

namespace retap {
namespace {

namespace fs = std::filesystem;

/// The script may well be kept outside the repository, or in another.
fs::path checkout_for(const ScriptTest& test) {
  const GameSpec& game = test.settings.game;
  std::vector<fs::path> places;
  if (const std::optional<fs::path> file = file_of(game)) places.push_back(*file);
  if (game.kind > GameKind::registered) places.push_back(fs::current_path() / game.directory);
  if (!test.settings.bindings.empty()) places.emplace_back(test.settings.bindings);
  places.insert(places.end(), {test.source.place.file, fs::current_path()});
  // An interpreter that lives in a checkout of its own is not the game.
  if (file_of(game) && game.words.size() > 1 && game.words.front().starts_with('/')) {
    std::rotate(places.begin(), places.begin() + 1, places.end() - 1);
  }
  for (const fs::path& place : places) {
    if (const std::optional<fs::path> checkout = checkout_of(place))
      return fs::canonical(*checkout);
  }
  throw Error("neither the game, the script nor this folder is in a git repository");
}

class Bisector {
 public:
  Bisector(const std::vector<ScriptTest>& tests, const BisectOptions& options,
           const fs::path& checkout)
      : options_(options),
        good_(resolve_commit(checkout, options.good)),
        bad_(resolve_commit(checkout, options.bad)),
        tree_(checkout),
        tester_(tests, options, tree_, {checkout, tree_.top()}) {}

  Bisection run() {
    check_ends();
    tell_git({"bisect", "start", "--no-checkout", bad_, good_, "--"});
    // Once git has no more to ask, it stays at a commit that was tested.
    for (std::string next; !was_tested(next = tree_.git({"rev-parse", "BISECT_HEAD"}).at(0));) {
      const auto steps_left = static_cast<std::int64_t>(std::bit_width(suspects().size() - 1));
      tell_git({"bisect", std::string(mark_name(test(next, steps_left).mark)), next});
    }
    for (const std::string& hash : suspects()) bisection_.suspects.push_back(commit(hash));
    return std::move(bisection_);
  }

 private:
  void check_ends() {
    if (tree_.try_git({"merge-base", "--is-ancestor", bad_, good_}).empty()) {
      throw Error(good_ == bad_ ? "--good and --bad name the same commit"
                                : "--good comes after --bad; did you swap them?");
    }
    const Marking bad = test(bad_, 0);
    if (bad.mark != Mark::bad) refuse_end("--bad", options_.bad, bad);
    tester_.follow(bad);
    const Marking good = test(good_, 0);
    if (good.mark != Mark::good) refuse_end("--good", options_.good, good);
  }

  [[noreturn]] static void refuse_end(const char* flag, const std::string& revision,
                                      const Marking& marking) {
    const std::string end = fmt::format("{} {}", flag, quote_if_needed(revision));
    if (marking.mark == Mark::good) throw Error(fmt::format("nothing fails at {}", end));
    throw Error(fmt::format(
        "{} at {}: {}", marking.mark == Mark::bad ? "the test fails too" : "the test cannot tell",
        end, marking.why));
  }

  Marking test(const std::string& hash, std::int64_t steps_left) {
    const std::int64_t done = std::ssize(bisection_.tested);
    options_.progress("testing " + hash.substr(0, 10), done,
                      steps_left == 0 ? 0 : done + steps_left);
    const TestedCommit tested{commit(hash), tester_.mark(hash)};
    bisection_.tested.push_back(tested);
    if (options_.on_commit) options_.on_commit(tested);
    return tested.marking;
  }

  /// Git also fails when only skipped commits are left, which is no error.
  void tell_git(const std::vector<std::string>& arguments) {
    const std::string complaint = tree_.try_git(arguments);
    if (complaint.empty()) return;
    const std::vector<std::string> left =
        arguments[1] == "start" ? std::vector<std::string>{} : suspects();
    if (left.size() < 2 ||
        !std::ranges::all_of(left, [&](const std::string& hash) { return was_tested(hash); })) {
      throw Error("git bisect " + complaint);
    }
  }

  [[nodiscard]] std::vector<std::string> suspects() const {
    return tree_.git({"rev-list", "refs/bisect/bad", "--not", "--glob=refs/bisect/good-*", "--"});
  }

  [[nodiscard]] bool was_tested(const std::string& hash) const {
    return std::ranges::any_of(
        bisection_.tested, [&](const TestedCommit& tested) { return tested.commit.hash == hash; });
  }

  [[nodiscard]] Commit commit(const std::string& hash) const {
    const std::string line =
        tree_.git({"rev-list", "-1", "--format=subject %s", hash, "--"}).back();
    return {hash, line.substr(line.find(' ') + 1)};
  }

  const BisectOptions& options_;
  std::string good_;
  std::string bad_;
  WorkTree tree_;
  CommitTester tester_;
  Bisection bisection_;
};

}  // namespace

Bisection bisect(const std::vector<ScriptTest>& tests, const BisectOptions& options) {
  const StopSignals signals;
  return Bisector(tests, options, checkout_for(tests.front())).run();
}

}  // namespace retap
