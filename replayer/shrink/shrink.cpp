#include "shrink/shrink.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "inputs/timeline.hpp"
#include "inputs/unroll.hpp"
#include "script/format_script.hpp"
#include "script/validate_test.hpp"
#include "shrink/passes.hpp"

namespace retap {
namespace {

/// Each round can open the way for another, but seldom more than once.
constexpr int kMostRounds = 5;
constexpr int kFewPhases = 16;

/// A long take is costly to run at every phase, so this stops at the first that tells enough.
Verdict first_failing_runs(const ScriptTest& test, Trials& trials) {
  const int phases = test.settings.phases;
  // With one rate, only its other phases can show a run that passes.
  if (phases == 1 || (test.settings.rates.size() == 1 && phases <= kFewPhases)) {
    return trials.run_written(test);
  }
  bool all_pass = std::ranges::none_of(test.expectations, compares_runs);
  for (int phase = 0; phase < phases; ++phase) {
    RunChoice runs{.phases = {{phase, phases}}};
    if (phase == 0) runs.phases.emplace_back();  // that of `recorded`
    Verdict verdict = trials.run(test, runs);
    const std::optional<Failure> failure = Failure::pick(test, verdict);
    if (failure && !failure->is_vague()) return verdict;
    if (verdict.status == TestStatus::passed) continue;
    all_pass = false;
    break;
  }
  return all_pass ? Verdict{} : trials.run_written(test);
}

struct Subject {
  ScriptTest test;
  Failure failure;
};

/// Only a take has the frames of `recorded`, so look for a steady rate that fails as well.
Subject at_steady_rate(Subject subject, Trials& trials) {
  if (subject.failure.failing_run().rate.kind != RateKind::recorded) return subject;
  for (const char* rate : {"60hz", "30hz"}) {
    ScriptTest steady = subject.failure.isolate(subject.test);
    steady.settings.rates = {parse_rate(rate)};
    steady.settings.rates[0].sampler = subject.failure.failing_run().rate.sampler;
    const Verdict verdict = trials.run_edited(steady);
    if (subject.failure.is_in(steady, verdict)) return {steady, *Failure::pick(steady, verdict)};
  }
  return subject;
}

Subject find_subject(std::span<const ScriptTest> tests, Trials& trials,
                     const ReportProgress& progress) {
  std::vector<const ScriptTest*> order;
  for (const ScriptTest& test : tests) order.push_back(&test);
  std::ranges::stable_partition(order,
                                [](const ScriptTest* test) { return !test->settings.xfail; });

  std::optional<Error> obstacle;
  for (const ScriptTest* test : order) {
    progress("running " + quote(test->name), 0, 0);
    const Verdict verdict = first_failing_runs(*test, trials);
    if (std::optional<Failure> failure = Failure::pick(*test, verdict)) {
      return at_steady_rate({*test, std::move(*failure)}, trials);
    }
    if (obstacle || verdict.status == TestStatus::passed) continue;
    obstacle = Error(fmt::format("nothing to shrink: {} {}\n{}", quote(test->name),
                                 verdict.status == TestStatus::inconclusive
                                     ? "is inconclusive"
                                     : "fails only in a way that any other input would too",
                                 finding_words(verdict.findings.front())));
  }
  throw obstacle.value_or(
      Error({tests.front().source.place.file},
            fmt::format("nothing to shrink: {}",
                        tests.size() == 1 ? "the test passes" : "all tests pass")));
}

/// With a length of its own, the run does not end sooner because an input went.
ScriptTest with_length(ScriptTest test, Trials& trials) {
  const bool has_own_end =
      std::ranges::any_of(test.lines, is_wait) ||
      std::ranges::count(test.settings.rates, RateKind::recorded, &Rate::kind) != 0;
  if (!test.settings.length && !has_own_end) {
    test.settings.length = trials.measure(test).end + kRunTail;
  }
  return test;
}

void drop_take_setup(Smallest& smallest, const TestSettings& written) {
  if (smallest.test().settings.seed != written.seed) {
    smallest.edit([&](ScriptTest& test) { test.settings.seed = written.seed; });
  }
  for (const auto& setting : Settings(smallest.test().settings.game_settings)) {
    if (written.game_settings.contains(setting.first)) continue;
    smallest.edit([&](ScriptTest& test) { test.settings.game_settings.erase(setting.first); });
  }
}

void write_out_takes(Smallest& smallest, Trials& trials) {
  const ScriptTest played = smallest.test();
  if (std::ranges::none_of(played.lines, is_play)) return;
  UnrollOptions options;
  if (played.settings.game.kind != GameKind::none && !sync_times(played).empty()) {
    options.syncs = trials.sync_times(played, smallest.failure().failing_run());
  }
  if (!unroll(
          played, [&](const ScriptTest& test) { return smallest.offer(test); }, options)) {
    trim_ends(smallest, std::chrono::milliseconds(100));
  }
}

void run_passes(Smallest& smallest, const TestSettings& written, Trials& trials) {
  if (smallest.test().settings.restore) smallest.offer(without_restore(smallest.test()));
  trim_ends(smallest, std::chrono::seconds(1));
  write_out_takes(smallest, trials);
  smallest.edit([](ScriptTest& test) { fold_taps(test.lines); });
  for (int round = 0, edits = -1; round < kMostRounds && edits != smallest.edits(); ++round) {
    edits = smallest.edits();
    drop_inputs(smallest);
    close_pauses(smallest);
    join_moves(smallest);
    round_amounts(smallest);
    round_times(smallest);
  }
  drop_take_setup(smallest, written);
  smallest.edit([](ScriptTest& test) { sort_lines(test.lines); });
  if (!written.length) smallest.edit([](ScriptTest& test) { test.settings.length.reset(); });
}

bool is_valid(const ScriptTest& test) {
  try {
    validate_test(test);
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// The versions of the smallest test that could be written, the best to read first.
std::vector<ScriptTest> versions_of(const Smallest& smallest, const ScriptTest& written,
                                    bool has_good_build) {
  std::vector<ScriptTest> versions;
  if (smallest.failure().kind() != FindingKind::expectation) {
    // In place of the stand-in, one of the test's own that a mended game would meet.
    for (const Expectation& own : written.expectations) {
      if (own.required || is_snapshot(own) || !mentions_of(own.claim).times.empty()) continue;
      ScriptTest version = smallest.test();
      version.expectations.back() = own;
      if ((has_good_build || holds_for_less_input(own.claim)) && is_valid(version)) {
        versions.push_back(std::move(version));
      }
    }
  }
  versions.push_back(smallest.test());
  declare_names(versions.emplace_back(smallest.test()));
  return versions;
}

std::optional<Shrunk> write_and_confirm(Smallest& smallest, const ScriptTest& written,
                                        const ShrinkOptions& options) {
  const std::string folder = std::filesystem::path(options.output).parent_path();
  for (const ScriptTest& version : versions_of(smallest, written, options.good.has_value())) {
    options.progress("checking the result at every rate", 0, 0);
    Shrunk shrunk{format_script({&version, 1}, folder), read_back(version, options.output)};
    if (std::optional<Finding> finding = smallest.confirm(shrunk.test)) {
      shrunk.finding = std::move(*finding);
      return shrunk;
    }
  }
  return std::nullopt;
}

/// Whether less input alone can make it fail. A claim about each press cannot be failed so.
bool needs_its_input(const Claim& claim) {
  return !holds_for_less_input(claim) && !std::holds_alternative<EachClaim>(claim) &&
         !std::holds_alternative<LatencyClaim>(claim);
}

std::vector<std::string> notes_on(const ScriptTest& shrunk, const ScriptTest& isolated,
                                  const Failure& failure, bool has_good_build) {
  std::vector<std::string> notes;
  if (shrunk.lines.empty() && !shrunk.settings.restore && !has_good_build &&
      failure.kind() != FindingKind::breakage) {
    notes.emplace_back(
        "it fails with no input at all; say what must happen with \"require\", or name a good "
        "build with --passes-with");
  } else if (failure.kind() == FindingKind::expectation && !has_good_build &&
             !failure.passing_run() && needs_its_input(shrunk.expectations.back().claim)) {
    notes.emplace_back(
        "no rate passes, so this may fail only for want of the input that was taken out, even once "
        "the game is mended; expect \"each\" press to be answered, or name a good build with "
        "--passes-with");
  }
  for (const TimedLine& line : shrunk.lines) {
    if (!is_play(line)) continue;
    notes.emplace_back(plays_only_setup(line)
                           ? "the \"play\" line stays for the take's date or bindings"
                           : "a \"play\" line stays: the failure needs more of the take than lines "
                             "can hold, such as its frames or raw values");
  }
  const auto* before = std::get_if<CountClaim>(&isolated.expectations.back().claim);
  const auto* after = std::get_if<CountClaim>(&shrunk.expectations.back().claim);
  if (failure.kind() == FindingKind::expectation && before != nullptr &&
      before->count != after->count) {
    notes.push_back(fmt::format(
        "the count went from {} to {}, which this input gives {}", before->count, after->count,
        has_good_build ? "with the good build" : "at " + format_case(*failure.passing_run())));
  }
  return notes;
}

}  // namespace

Shrunk shrink(std::span<const ScriptTest> tests, const ShrinkOptions& options) {
  Trials trials(options.game);
  const auto [written, failure] = find_subject(tests, trials, options.progress);
  const ScriptTest isolated = with_length(failure.isolate(written), trials);
  Smallest smallest(isolated, failure, trials, options);

  run_passes(smallest, written.settings, trials);
  std::optional<Shrunk> shrunk = write_and_confirm(smallest, written, options);
  if (!shrunk) {
    if (!smallest.turn_thorough()) {
      throw Error(written.source.place,
                  fmt::format("at its other rates and phases the test is inconclusive or breaks{}",
                              options.good ? ", or fails with the good build too" : ""));
    }
    run_passes(smallest, written.settings, trials);
    shrunk = write_and_confirm(smallest, written, options);
  }
  if (!shrunk) {
    throw Error({options.output},
                "the shrunk test does not fail as written: either the game's runs vary, or its "
                "process must start in the script's own folder");
  }
  shrunk->inputs = std::ranges::count_if(shrunk->test.lines, std::not_fn(is_wait));
  shrunk->samples_before = trials.measure(written).samples;
  shrunk->samples_after = trials.measure(shrunk->test).samples;
  shrunk->samples_played = trials.samples_played();
  shrunk->runs = trials.runs();
  shrunk->notes = notes_on(shrunk->test, isolated, failure, options.good.has_value());
  return std::move(*shrunk);
}

}  // namespace retap
