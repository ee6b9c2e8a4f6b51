#include "shrink/shrink.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "inputs/timeline.hpp"
#include "inputs/unroll.hpp"
#include "script/format_script.hpp"
#include "script/validate_test.hpp"
#include "shrink/notes.hpp"
#include "shrink/passes.hpp"
#include "shrink/subject.hpp"
#include "trials/written_test.hpp"

namespace retap {
namespace {

/// Each round can open the way for another, but seldom more than once.
constexpr int kMostRounds = 5;
constexpr std::int64_t kMostInputsOfAScene = 20;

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

/// Offers the smallest test as lines, in ever more detail.
bool as_lines(Smallest& smallest, Trials& trials, const TestCheck& accept, bool keeps_axes) {
  const ScriptTest played = without_restore(smallest.test());
  if (std::ranges::none_of(played.lines, is_play)) return accept(played);
  UnrollOptions options{keeps_axes};
  if (played.settings.game.exists() && !sync_times(played).empty()) {
    options.syncs = trials.sync_times(played, smallest.failure().failing_run());
  }
  return unroll(played, accept, options);
}

void write_out_takes(Smallest& smallest, Trials& trials) {
  if (std::ranges::none_of(smallest.test().lines, is_play)) return;
  const auto offer = [&](const ScriptTest& test) { return smallest.offer(test); };
  if (!as_lines(smallest, trials, offer, false) && smallest.allowed() == Edits::all) {
    trim_ends(smallest, std::chrono::milliseconds(100));
  }
}

/// A short test sets up one situation. What a long play forbids from start to end, it forbids in
/// any.
bool is_invariant(const Smallest& smallest, Trials& trials) {
  ScriptTest takes = smallest.test();
  const auto lines = static_cast<std::int64_t>(std::erase_if(takes.lines, std::not_fn(is_play)));
  return smallest.failure().kind() == FindingKind::expectation && forbids(smallest.claim()) &&
         mentions_of(smallest.claim()).times.empty() &&
         lines + trials.measure(takes).samples / 2 > kMostInputsOfAScene;
}

/// For a test with no good build and no run that passes.
void look_for_a_pass(Smallest& smallest, Trials& trials) {
  if (smallest.failure().kind() == FindingKind::breakage) return;
  const auto find_workaround = [&] {
    const auto works_around = [&](const ScriptTest& test) {
      return try_longer_taps(smallest, test) || try_without_lead_up(smallest, test, trials);
    };
    return as_lines(smallest, trials, works_around, true);
  };
  if (!forbids(smallest.claim())) {
    cut_after_failure(smallest, trials);
    find_workaround();
    return;
  }
  // Before the cut, past which a workaround could merely put the failure off.
  if (smallest.test().settings.game.exists() && find_workaround()) return;
  const bool invariant = is_invariant(smallest, trials);
  // Without the input that follows, a value may rightly leave its bounds.
  if (!invariant || std::holds_alternative<ValueClaim>(smallest.claim())) {
    cut_after_failure(smallest, trials);
  }
  if (invariant) smallest.assume_invariant();
}

void run_rounds(Smallest& smallest) {
  for (int round = 0, edits = -1; round < kMostRounds && edits != smallest.edits(); ++round) {
    edits = smallest.edits();
    drop_inputs(smallest);
    close_pauses(smallest);
    if (smallest.allowed() < Edits::round_numbers) continue;
    join_moves(smallest);
    round_amounts(smallest);
    round_times(smallest);
  }
}

void run_passes(Smallest& smallest, const TestSettings& written, Trials& trials) {
  if (smallest.allowed() == Edits::cut_end) {
    if (!written.length && smallest.test().settings.length == smallest.size().end + kRunTail) {
      smallest.edit([](ScriptTest& test) { test.settings.length.reset(); });
    }
    return;
  }
  if (smallest.test().settings.restore) smallest.offer(without_restore(smallest.test()));
  trim_ends(smallest, std::chrono::seconds(1));
  write_out_takes(smallest, trials);
  smallest.edit([](ScriptTest& test) { fold_taps(test.lines); });
  run_rounds(smallest);
  if (smallest.allowed() == Edits::drop_inputs && try_longer_taps(smallest, smallest.test())) {
    run_rounds(smallest);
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
  if (smallest.failure().kind() != FindingKind::expectation && has_good_build) {
    // In place of the stand-in, one of the test's own that the good build meets.
    for (const Expectation& own : written.expectations) {
      if (own.required || is_snapshot(own) || !mentions_of(own.claim).times.empty()) continue;
      ScriptTest version = smallest.test();
      version.expectations.back() = own;
      if (is_valid(version)) versions.push_back(std::move(version));
    }
  }
  versions.push_back(smallest.test());
  declare_names(versions.emplace_back(smallest.test()));
  return versions;
}

std::optional<Shrunk> write_and_confirm(Smallest& smallest, const ScriptTest& written,
                                        const ShrinkOptions& options) {
  const std::string folder = std::filesystem::path(options.output).parent_path();
  if (!smallest.workaround_passes()) return std::nullopt;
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

}  // namespace

Shrunk shrink(std::span<const ScriptTest> tests, const ShrinkOptions& options) {
  Trials trials(options.game);
  const auto [written, failure, paces] = find_subject(tests, trials, options);
  ScriptTest isolated = with_length(failure.isolate(written), trials);
  if (failure.kind() == FindingKind::breakage && !options.good) {
    // A run that breaks judges no `require`, so nothing would keep the input that meets it.
    std::erase_if(isolated.expectations, std::mem_fn(&Expectation::required));
  }
  Smallest smallest(isolated, failure, trials, options);

  if (smallest.allowed() == Edits::cut_end) look_for_a_pass(smallest, trials);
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
  shrunk->notes = notes_on(shrunk->test, isolated, smallest, options.good.has_value());
  shrunk->notes.insert(shrunk->notes.end(), paces.begin(), paces.end());
  return std::move(*shrunk);
}

}  // namespace retap
