#include "shrink/smallest.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expect/wording.hpp"
#include "trials/written_test.hpp"

namespace retap {
namespace {

constexpr std::size_t kMostLinesKept = 1000;

}  // namespace

Smallest::Smallest(ScriptTest test, Failure failure, Trials& trials, const ShrinkOptions& options)
    : test_(std::move(test)),
      failure_(std::move(failure)),
      trials_(trials),
      options_(options),
      earlier_{test_} {
  if (!failure_.shows_in(test_, trials_)) {
    throw Error(test_.source.place,
                "the test failed once but not again; \"replay --twice\" finds where runs part");
  }
  if (options_.good) {
    const Verdict good = trials_.run_edited(with_good_build(test_), failure_.runs());
    if (good.status != TestStatus::passed) {
      throw Error(fmt::format("the test does not pass with {} either: {}",
                              format_game_flag(options_.good->game),
                              finding_words(good.findings.front())));
    }
  }
  recounts_ =
      sums_up_input(test_.expectations.back().claim) && (options_.good || failure_.passing_run());
}

ScriptTest Smallest::with_good_build(ScriptTest test) const {
  const GoodBuild& good = *options_.good;
  if (good.game == test.settings.game) {
    for (const auto& setting : good.faulty_settings)
      test.settings.game_settings.erase(setting.first);
  }
  test.settings.game = good.game;
  test.settings.sources.game = {};
  return test;
}

/// Expects the count that the candidate gives where the test passed.
bool Smallest::recount(ScriptTest& candidate) {
  auto& claim = std::get<CountClaim>(candidate.expectations.back().claim);
  const std::optional<std::int64_t> count =
      options_.good ? trials_.count(with_good_build(candidate), failure_.failing_run(), claim)
                    : trials_.count(candidate, *failure_.passing_run(), claim);
  claim.count = count.value_or(0);
  return count.has_value();
}

bool Smallest::holds_in_few_runs(const ScriptTest& candidate) {
  const auto passes = [&](ScriptTest test, const RunChoice& runs) {
    return trials_.run_edited(std::move(test), runs).status == TestStatus::passed;
  };
  return failure_.shows_in(candidate, trials_) &&
         (!failure_.passing_run() || passes(candidate, only_run(*failure_.passing_run()))) &&
         (!options_.good || passes(with_good_build(candidate), failure_.runs()));
}

bool Smallest::holds_in_all_runs(ScriptTest candidate) {
  declare_names(candidate);
  return confirm(candidate).has_value();
}

bool Smallest::offer(ScriptTest candidate) {
  options_.progress(fmt::format("shrinking {}, runs", counted(size().samples, "sample")),
                    trials_.runs(), 0);
  if ((recounts_ && !recount(candidate)) || !holds_in_few_runs(candidate) ||
      (thorough_ && !holds_in_all_runs(candidate))) {
    return false;
  }
  test_ = std::move(candidate);
  if (test_.lines.size() <= kMostLinesKept) earlier_.push_back(test_);
  ++edits_;
  return true;
}

bool Smallest::edit(const std::function<void(ScriptTest&)>& change) {
  ScriptTest candidate = test_;
  change(candidate);
  return offer(std::move(candidate));
}

bool Smallest::passes_with_good_build(const ScriptTest& test) {
  return !options_.good || trials_.run(with_good_build(test)).status == TestStatus::passed;
}

std::optional<Finding> Smallest::confirm(const ScriptTest& test) {
  const Verdict verdict = trials_.run(test);
  if (!failure_.is_in(test, verdict) || !passes_with_good_build(test)) return std::nullopt;
  return *std::ranges::find(verdict.findings, failure_.kind(), &Finding::kind);
}

bool Smallest::turn_thorough() {
  thorough_ = true;
  for (std::size_t back = 1; !holds_in_all_runs(earlier_.back()); back *= 2) {
    if (earlier_.size() == 1) return false;
    earlier_.resize(earlier_.size() - std::min(back, earlier_.size() - 1));
  }
  test_ = earlier_.back();
  return true;
}

}  // namespace retap
