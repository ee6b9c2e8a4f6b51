#include "suite/run_isolated.hpp"

#include <algorithm>

#include "suite/run_test.hpp"
#include "suite/test_player.hpp"

namespace retap {
namespace {

/// A game's process is timed by its adapter, which knows more about it, and gives it 5 s to exit.
constexpr Micros kGraceForProcess = std::chrono::seconds(10);

SourceLine line_at(const ScriptTest& test, const Place& place) {
  const SettingSources& settings = test.settings.sources;
  std::vector lines{&test.source, &settings.game, &settings.bindings, &settings.restore};
  for (const TimedLine& line : test.lines) lines.push_back(&line.source);
  for (const Expectation& expectation : test.expectations) lines.push_back(&expectation.source);
  for (const SourceLine* line : lines) {
    if (line->place.line == place.line && line->place.file == place.file) return *line;
  }
  return {place};
}

Verdict run_in_worker(const ScriptTest& test, const TestOptions& given, Pulse& pulse) {
  TestOptions options = given;
  options.on_run = [&](std::size_t run) {
    pulse.begin_run(run);
    if (given.on_run) given.on_run(run);
  };
  options.watch = [&](const TraceFrame& frame) {
    pulse.end_frame(frame.index, frame.time);
    if (given.watch) given.watch(frame);
  };
  const auto invalid = [](SourceLine line, std::string cause) {
    return Verdict{.status = TestStatus::invalid,
                   .findings = {{.kind = FindingKind::bad_input,
                                 .source = std::move(line),
                                 .miss = {.actual = std::move(cause)}}}};
  };
  try {
    return run_test(test, options);
  } catch (const Error& error) {
    return invalid(line_at(test, error.place()), error.cause());
  } catch (const std::bad_alloc&) {
    return invalid(test.source, "retap ran out of memory");
  }
}

Verdict verdict_of_broken(const ScriptTest& test, const TestOptions& options,
                          const JobResult& result) {
  const JobProgress& progress = result.progress;
  const auto run = progress.run < 0 ? std::nullopt : std::optional<std::size_t>(progress.run);
  const auto frame = progress.frame < 0 ? std::nullopt : std::optional(progress.frame);
  Finding finding = breakage(test, run, result.breakage + last_frame_words(frame, progress.time));
  finding.passes = chosen_runs(test.settings, options.only);
  std::erase_if(finding.passes, [&](std::size_t other) { return !run || other >= *run; });
  return {.status = TestStatus::broken, .runs = finding.passes.size() + 1, .findings = {finding}};
}

}  // namespace

Patience patience_for(const ScriptTest& test, const GameOptions& options) {
  const GameKind game = test.settings.game.kind;
  const bool is_process = game == GameKind::run || game == GameKind::sdl;
  return {options.timeout.value_or(Patience{}.limit), is_process ? kGraceForProcess : Micros{0}};
}

void run_isolated(std::span<const ScriptTest> tests, const TestOptions& options, int workers,
                  const std::function<void(std::size_t, Verdict)>& on_verdict) {
  JobPlan plan{tests.size(), workers};
  plan.job = [&](std::size_t index, Pulse& pulse) {
    return encode_verdict(run_in_worker(tests[index], options, pulse));
  };
  plan.patience = [&](std::size_t index) { return patience_for(tests[index], options.game); };
  run_jobs(plan, [&](std::size_t index, JobResult result) {
    Verdict verdict = result.reply ? decode_verdict(*result.reply)
                                   : verdict_of_broken(tests[index], options, result);
    verdict.output = std::move(result.output);
    verdict.seconds = std::chrono::duration<double>(result.duration).count();
    on_verdict(index, std::move(verdict));
  });
}

Verdict run_isolated(const ScriptTest& test, const TestOptions& options) {
  Verdict only;
  run_isolated({&test, 1}, options, 1,
               [&](std::size_t /*index*/, Verdict verdict) { only = std::move(verdict); });
  return only;
}

}  // namespace retap
