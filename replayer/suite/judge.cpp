#include "suite/judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "script/format_script.hpp"
#include "trace/format.hpp"

namespace retap::inline suite {
namespace {

void add_miss(Finding& finding, std::size_t run, Miss miss) {
  if (finding.fails.empty()) finding.miss = std::move(miss);
  finding.fails.push_back(run);
}

std::vector<std::size_t> runs_without(const std::vector<std::size_t>& runs,
                                      const std::vector<std::size_t>& left_out) {
  std::vector<std::size_t> rest;
  std::ranges::set_difference(runs, left_out, std::back_inserter(rest));
  return rest;
}

const SourceLine& line_with_take(const ScriptTest& test) {
  const auto play = std::ranges::find_if(test.lines, [](const TimedLine& line) {
    return std::holds_alternative<PlayStep>(line.step);
  });
  return play != test.lines.end() ? play->source : test.settings.sources.restore;
}

TestStatus status_of(const std::vector<Finding>& findings) {
  const bool inconclusive = std::ranges::any_of(findings, [](const Finding& finding) {
    return finding.kind == FindingKind::requirement || finding.kind == FindingKind::gap;
  });
  if (inconclusive) return TestStatus::inconclusive;
  return findings.empty() ? TestStatus::passed : TestStatus::failed;
}

}  // namespace

void Judge::Entry::add_pace(const Pace& pace) {
  if (!paces) paces = std::make_unique<Paces>(Paces{pace});
  const bool differs = !had_one_rate(paces->first, pace);
  paces->had_other_frames |= differs;
  if (pace.asked == paces->first.asked) return;
  paces->asked_other_rate = true;
  paces->had_other_rate |= differs;
}

std::string Judge::Entry::why_unchecked() const {
  if (!paces) return check->why_unchecked();
  if (paces->asked_other_rate ? paces->had_other_rate : paces->had_other_frames) return {};
  return paces->first.is_own()
             ? fmt::format("the game paces itself, and ran at {:.1f} Hz at every rate",
                           paces->first.hertz())
             : "every run had the very same frames";
}

Judge::Judge(const ScriptTest& test, SnapshotMode snapshots)
    : test_(test), gap_finding_{.kind = FindingKind::gap, .source = line_with_take(test)} {
  // The trace of a known bug is not one to keep.
  if (test.settings.xfail) snapshots = SnapshotMode::compare;
  entries_.reserve(test.expectations.size());
  for (const Expectation& expectation : test.expectations) {
    entries_.push_back({&expectation, make_check(expectation, test, snapshots)});
  }
}

Finding& Judge::finding_of(Entry& entry) {
  const FindingKind kind =
      entry.expectation->required ? FindingKind::requirement : FindingKind::expectation;
  const auto index = static_cast<std::size_t>(&entry - entries_.data());
  if (!entry.finding)
    entry.finding = std::make_unique<Finding>(Finding{kind, index, entry.expectation->source});
  return *entry.finding;
}

void Judge::begin(const RunView& run) {
  run_ = {run};
  router_.emplace(*run.waits);
  for (Entry& entry : entries_) {
    entry.applies = among_rates(test_.settings, entry.expectation->on, run.run.rate);
    if (entry.applies) router_->begin(*entry.check, run);
  }
}

void Judge::add(const TraceFrame& frame) {
  if (!run_.first_frame) {
    run_.first_frame = frame.time;
    run_.first_index = frame.index;
  }
  run_.last_index = frame.index;
  for (const TraceEvent& event : frame.events) {
    if (!run_.gap && is_gap(event)) run_.gap = event;
  }
  watch_wait(frame);
  router_->add(frame);
}

void Judge::watch_wait(const TraceFrame& frame) {
  const TimedLine* line = run_.view.waits->first_unmet();
  if (line == nullptr) return;
  if (std::exchange(run_.clue_for, line) != line) run_.wait_clue = {};
  const auto* awaited = std::get_if<EventPattern>(&std::get<WaitStep>(line->step).awaited);
  if (awaited == nullptr) return;
  for (const TraceEvent& event : frame.events) {
    if (event.time < run_.view.waits->edge_of(line->at)) continue;
    run_.wait_clue.consider(event, *awaited);
  }
}

void Judge::end(const RunSummary& summary) {
  router_->finish();
  ended_.push_back(run_.view.index);
  const TimedLine* unmet = run_.view.waits->first_unmet();
  bool conclusive = judge_gaps();
  for (Entry& entry : entries_) {
    // What is required below an unmet wait was not given its input.
    const bool had_input =
        unmet == nullptr || entry.expectation->source.place.line < unmet->source.place.line;
    if (entry.expectation->required && had_input) conclusive &= judge(entry, summary);
  }
  all_judged_ &= conclusive && unmet == nullptr;
  if (!conclusive) return;
  judge_timed_lines(summary);
  for (Entry& entry : entries_) {
    if (!entry.expectation->required && unmet == nullptr) judge(entry, summary);
  }
}

bool Judge::judge_gaps() {
  if (!run_.gap || test_.settings.allow_gaps) return true;
  if (gap_finding_.fails.empty()) {
    gap_finding_.hints = {"write \"allow gaps\" in the test to judge it anyway"};
  }
  add_miss(gap_finding_, run_.view.index,
           {"a take that holds all of its input",
            "a gap " + when_words(run_.gap->time, run_.gap->frame) + ", where input was lost",
            focus_on(*run_.gap)});
  return false;
}

std::optional<Miss> Judge::missing_frame(const Moment& moment) const {
  if (!moment.anchor.frame || run_.view.waits->time_of(moment) != kNever) return std::nullopt;
  return Miss{fmt::format("the run to have frame {}", *moment.anchor.frame),
              fmt::format("there is no such frame: the run has frames {} to {}", run_.first_index,
                          run_.last_index),
              {run_.last_index}};
}

std::optional<Miss> Judge::outside_run(const Moment& moment, const RunSummary& summary) const {
  if (std::optional<Miss> miss = missing_frame(moment)) return miss;
  const Micros time = run_.view.waits->edge_of(moment);
  if (time <= summary.length) return std::nullopt;
  return Miss{fmt::format("the run to last until {}{}", format_moment(moment),
                          moment.anchor.empty() ? "" : ", which is " + format_time(time)),
              "that is after the run's end at " + format_time(summary.length),
              {.time = summary.last_frame_time}};
}

bool Judge::judge(Entry& entry, const RunSummary& summary) {
  if (!entry.applies) return true;
  std::optional<Miss> miss;
  const Mentions mentions = mentions_of(entry.expectation->claim);
  for (const Moment& moment : mentions.times) {
    if (!miss) miss = outside_run(moment, summary);
    const Micros start = std::min(first_moment(test_.settings).offset, *run_.first_frame);
    if (!miss && run_.view.waits->time_of(moment) < start) {
      miss = Miss{"the run to hold " + format_moment(moment),
                  "it starts from a checkpoint or a restored state, with a frame at " +
                      format_time(*run_.first_frame)};
    }
  }
  if (!miss) miss = entry.check->end();
  if (!miss) {
    entry.passes.push_back(run_.view.index);
    if (mentions.compares_runs) entry.add_pace(summary.pace);
    return true;
  }
  add_miss(finding_of(entry), run_.view.index, std::move(*miss));
  return false;
}

Miss Judge::unmet_wait(const TimedLine& line, const RunSummary& summary) const {
  if (std::optional<Miss> miss = missing_frame(line.at)) return *miss;
  const Waits& waits = *run_.view.waits;
  const auto& wait = std::get<WaitStep>(line.step);
  const Micros start = waits.time_of(line.at);
  const Micros limit = start + wait.within;
  const std::string expected = fmt::format("{} within {} of {}", format_awaited(wait),
                                           format_time(wait.within), format_moment(line.at));
  const std::string by = limit <= summary.length
                             ? "by " + format_time(limit)
                             : "by the run's end at " + format_time(summary.length);
  if (std::holds_alternative<EventPattern>(wait.awaited))
    return {expected, "none " + by + run_.wait_clue.words(), run_.wait_clue.focus(start)};
  const std::optional<Value> value = waits.unmet_value();
  return {expected,
          fmt::format("never {}; {}", by,
                      value ? "the last frame had " + value_words(*value) : "no frame reported it"),
          {.time = std::min(limit, summary.last_frame_time)}};
}

std::optional<Miss> Judge::unplayed(const TimedLine& line, const RunSummary& summary) const {
  if (std::optional<Miss> miss = outside_run(line.at, summary)) return miss;
  if (!follows_run(line)) return std::nullopt;
  if (std::optional<Miss> miss = missing_frame(times_of(line).back())) return miss;
  if (!line.at.anchor.frame) return std::nullopt;
  const Micros time = run_.view.waits->time_of(line.at);
  const Micros start = first_moment(test_.settings).offset;
  // A game that paces itself ends a frame later than it got that frame's input.
  const bool is_late = time > summary.length && !test_.settings.game.kind->paces_itself;
  if (time >= start && !is_late) return std::nullopt;
  return Miss{
      fmt::format("the run to hold {}, which is {}", format_moment(line.at), format_time(time)),
      is_late ? "that is after the run's end at " + format_time(summary.length)
              : "that is before the restore at " + format_time(start),
      {.time = time}};
}

void Judge::judge_timed_lines(const RunSummary& summary) {
  if (const TimedLine* line = run_.view.waits->first_unmet())
    return miss_line(*line, unmet_wait(*line, summary));
  for (const TimedLine& line : test_.lines) {
    if (std::optional<Miss> miss = unplayed(line, summary))
      return miss_line(line, std::move(*miss));
  }
}

void Judge::miss_line(const TimedLine& line, Miss miss) {
  const auto index = static_cast<std::size_t>(&line - test_.lines.data());
  const Finding first{FindingKind::timed_line, index, line.source};
  add_miss(line_findings_.try_emplace(index, first).first->second, run_.view.index,
           std::move(miss));
}

void Judge::compare_runs(Entry& entry, bool whole, Verdict& verdict) {
  const Place& place = entry.expectation->source.place;
  const auto add_note = [&](const std::string& note) {
    verdict.notes.push_back(fmt::format("line {}: {}", place.line, note));
  };
  const bool passed = !entry.finding && !entry.passes.empty();
  if (compares_runs(*entry.expectation) && entry.passes.size() < 2) {
    if (passed) add_note("not checked: \"same\" needs two runs");
    entry.passes.clear();
    return;
  }
  std::optional<Disagreement> disagreement = entry.check->conclude(whole && all_judged_);
  if (const std::string note = entry.check->note(); !note.empty()) add_note(note);
  if (!disagreement) {
    const std::string why = passed ? entry.why_unchecked() : "";
    if (why.empty()) return;
    add_note("not checked: " + why);
    entry.passes.clear();
    if (!unchecked_) unchecked_ = Error(place, "this cannot fail: " + why);
    return;
  }
  entry.passes = runs_without(entry.passes, disagreement->runs);
  Finding& finding = finding_of(entry);
  if (finding.fails.empty()) {
    finding.miss = std::move(disagreement->miss);
    finding.reference = disagreement->reference;
  }
  finding.fails.insert(finding.fails.end(), disagreement->runs.begin(), disagreement->runs.end());
}

Verdict Judge::conclude(bool whole) {
  Verdict verdict{.runs = ended_.size()};
  const auto add_run_finding = [&](Finding& finding) {
    finding.passes = runs_without(ended_, finding.fails);
    verdict.findings.push_back(finding);
  };
  if (!gap_finding_.fails.empty()) add_run_finding(gap_finding_);
  for (auto& [index, finding] : line_findings_) add_run_finding(finding);
  for (Entry& entry : entries_) {
    compare_runs(entry, whole, verdict);
    if (entry.finding)
      verdict.findings.emplace_back(std::move(*entry.finding)).passes = entry.passes;
  }
  std::ranges::stable_sort(verdict.findings, {},
                           [](const Finding& finding) { return finding.source.place.line; });
  verdict.status = status_of(verdict.findings);
  return verdict;
}

bool Judge::judged(std::size_t expectation) const {
  return !entries_[expectation].passes.empty() || entries_[expectation].finding;
}

}  // namespace retap::inline suite
