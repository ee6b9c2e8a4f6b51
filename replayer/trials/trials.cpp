#include "trials/trials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <sstream>

#include "script/format_script.hpp"
#include "script/parse_script.hpp"
#include "suite/run_isolated.hpp"
#include "suite/test_player.hpp"
#include "suite/worker_pool.hpp"

namespace retap {

Verdict Trials::run(const ScriptTest& test, const RunChoice& only) {
  Verdict verdict = run_isolated(test, {.game = game_, .only = only});
  add_cost(test, verdict.runs);
  return verdict;
}

Verdict Trials::run_written(const ScriptTest& test, const RunChoice& only) {
  Verdict verdict = run(test, only);
  if (verdict.status != TestStatus::invalid) return verdict;
  throw Error(verdict.findings.front().source.place, verdict.findings.front().miss.actual);
}

Verdict Trials::run_edited(ScriptTest test, const RunChoice& only) {
  declare_names(test);
  return run(test, only);
}

std::optional<Trials::Numbers> Trials::watch(const ScriptTest& test, const RunCase& run,
                                             const Gather& gather) {
  const TestOptions options{.game = game_};
  const std::vector<std::size_t> chosen = chosen_runs(test.settings, only_run(run));
  JobPlan plan{std::min<std::size_t>(chosen.size(), 1)};
  plan.patience = [&](std::size_t) { return Patience{game_.timeout.value_or(Patience{}.limit)}; };
  plan.job = [&](std::size_t, Pulse& pulse) -> std::string {
    Numbers numbers;
    try {
      TestPlayer player(test, options);
      player.play(chosen.front(), {}, [&](const TraceFrame& frame) {
        pulse.end_frame(frame.index, frame.time);
        gather(frame, player.waits(), numbers);
      });
    } catch (const std::runtime_error&) {
      return "broken";
    }
    return fmt::format("ended {}", fmt::join(numbers, " "));
  };
  std::optional<Numbers> numbers;
  run_jobs(plan, [&](std::size_t, const JobResult& result) {
    std::istringstream reply(result.reply.value_or(""));
    if (std::string word; reply >> word && word == "ended") {
      numbers.emplace(std::istream_iterator<std::int64_t>(reply),
                      std::istream_iterator<std::int64_t>());
    }
  });
  if (numbers) add_cost(test, 1);
  return numbers;
}

std::optional<std::int64_t> Trials::count(const ScriptTest& test, const RunCase& run,
                                          const CountClaim& claim) {
  const auto counts =
      watch(test, run, [&](const TraceFrame& frame, const Waits& waits, Numbers& count) {
        count.resize(1);
        count[0] += std::ranges::count_if(frame.events, [&](const TraceEvent& event) {
          return claim.event.matches(event) && waits.holds(claim.period, event.time) &&
                 (claim.reason.empty() || event.detail == claim.reason);
        });
      });
  return counts && !counts->empty() ? std::optional(counts->front()) : std::nullopt;
}

std::vector<Micros> Trials::sync_times(const ScriptTest& test, const RunCase& run) {
  bool was_loading = false;
  const Numbers times = watch(test, run, [&](const TraceFrame& frame, const Waits&, Numbers& ends) {
                          if (frame.loading && was_loading) ends.pop_back();
                          if (frame.loading) ends.push_back(frame.time.count());
                          was_loading = frame.loading;
                        }).value_or(Numbers{});
  return {times.begin(), times.end()};
}

void Trials::add_cost(const ScriptTest& test, std::size_t runs) {
  if (runs == 0) return;
  runs_ += static_cast<std::int64_t>(runs);
  samples_played_ += static_cast<std::int64_t>(runs) * measure(test).samples;
}

RunChoice only_run(const RunCase& run) { return {{run.rate}, {run.phase}}; }

void declare_names(ScriptTest& test) {
  std::vector<std::string>& declared = test.settings.declared;
  const auto declare = [&](const std::string& name) {
    if (!name.empty() && std::ranges::count(declared, name) == 0) declared.push_back(name);
  };
  for (const TimedLine& line : test.lines) {
    const auto* wait = std::get_if<WaitStep>(&line.step);
    if (wait != nullptr) declare(wait->event.stage + ':' + wait->event.name);
  }
  for (const Expectation& expectation : test.expectations) {
    const Mentions mentions = mentions_of(expectation.claim);
    for (const EventPattern& event : mentions.events) {
      if (event.stage != "input" && event.stage != "device")
        declare(event.stage + ':' + event.name);
    }
    declare(mentions.value);
    declare(mentions.reason);
  }
}

ScriptTest read_back(const ScriptTest& test, const std::string& path) {
  const std::string folder = std::filesystem::path(path).parent_path();
  return parse_script(format_script({&test, 1}, folder), {path, 1}).tests.at(0);
}

bool is_snapshot(const Expectation& expectation) {
  return std::holds_alternative<SnapshotClaim>(expectation.claim);
}

bool compares_runs(const Expectation& expectation) {
  return mentions_of(expectation.claim).compares_runs;
}

std::string finding_words(const Finding& finding) {
  const Miss& miss = finding.miss;
  std::string actual = miss.actual.substr(0, miss.actual.find('\n'));
  if (finding.kind == FindingKind::breakage) return actual;
  if (miss.expected.empty()) return Error(finding.source.place, actual).what();
  return Error(finding.source.place, fmt::format("expected {}; got {}", miss.expected, actual))
      .what();
}

}  // namespace retap
