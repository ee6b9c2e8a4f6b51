#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "analyses/compare/comparison.hpp"
#include "analyses/draft/draft.hpp"
#include "analyses/presses/press_judge.hpp"
#include "analyses/trials/excerpt.hpp"
#include "analyses/trials/test_edits.hpp"
#include "analyses/trials/trials.hpp"
#include "games/run_game.hpp"
#include "script/format_script.hpp"
#include "trace/format.hpp"

namespace retap::inline analyses {
namespace {

using namespace std::chrono_literals;

constexpr Micros kRoundDelay = 50ms;
/// A press is played for as long as it took to answer, and this much more.
constexpr Micros kAfterAnswer = 300ms;

/// Those of the excerpt, the nearest to its moment first.
std::vector<PressFinding> faults_near(const DraftRequest& request, const Replay& replay,
                                      PressQuestion& question, const ReportProgress& progress) {
  const auto [around, before, after] = *request.excerpt;
  question = press_question(replay, request.settings.rates, request.settings.phases);
  question.from = around - before;
  question.to = around + after;
  RunSpec& spec = question.replay.spec;
  spec.length = question.to + kRunTail;
  progress("playing the take", 0, 0);
  const StoredRun trunk([&](const FrameObserver& observer) {
    return fast_forward(spec, feed_of(question.replay), observer);
  });
  PressReport report = judge_presses(question, trunk, progress);
  if (!report.why_unjudged.empty()) throw RunFailure(report.why_unjudged);
  std::erase_if(report.findings, [](const PressFinding& finding) {
    return finding.fault == PressFault::borderline || (finding.event + finding.value).empty();
  });
  std::ranges::stable_sort(report.findings, {}, [&, around = around](const PressFinding& finding) {
    return std::chrono::abs(finding.stroke.press - around);
  });
  return std::move(report.findings);
}

/// A rate that has the press right in all its phases.
std::vector<Rate> right_rate(const PressQuestion& question, const PressFinding& finding) {
  for (const RunCase& run : question.runs) {
    if (std::ranges::none_of(
            finding.runs, [&](std::size_t wrong) { return question.runs[wrong].rate == run.rate; }))
      return {run.rate};
  }
  return {};
}

std::vector<Expectation> expectations_for(const PressQuestion& question,
                                          const PressFinding& finding, Micros slack) {
  const EventPattern press{"input", control_name(finding.stroke.control)};
  const Expectation is_pressed{CountClaim{press}, true};
  if (!finding.value.empty()) {
    Measure measure{.name = finding.value,
                    .scope = Scope::at_time,
                    .time = {std::chrono::ceil<std::chrono::milliseconds>(finding.shows_at)}};
    if (finding.fault == PressFault::eaten) measure.time.offset += slack;
    if (finding.tolerance > 0) {
      const double unit = std::pow(10.0, std::floor(std::log10(finding.tolerance)) - 1);
      measure.tolerance = std::round(finding.tolerance / unit) * unit;
    }
    return {is_pressed, {SameValueClaim{measure}}};
  }
  const std::size_t colon = finding.event.find(':');
  const EventPattern answer{finding.event.substr(0, colon), finding.event.substr(colon + 1)};
  if (!finding.is_missing) return {is_pressed, {SameEventsClaim{{answer}}}};
  const Micros within = (finding.shows_at - finding.stroke.press + slack + kRoundDelay / 2) /
                        kRoundDelay * kRoundDelay;
  const EachClaim is_answered{press, answer, {within.count()}};
  const std::vector<Rate> right = right_rate(question, finding);
  return {right.empty() ? is_pressed : Expectation{is_answered, true, right}, {is_answered}};
}

/// Gives the draft the runs that fail, if it fails and its situation holds.
bool fails_as_it_should(Draft& draft, Trials& trials) {
  for (const bool declares : {false, true}) {
    if (declares) declare_names(draft.test);
    const Verdict verdict = trials.run(draft.test);
    if (verdict.status == TestStatus::invalid) continue;
    if (verdict.status != TestStatus::failed) return false;
    draft.paces = verdict.paces;
    draft.fails_at = verdict.findings.front().fails;
    return true;
  }
  return false;
}

std::optional<Draft> draft_for(const DraftRequest& request, const PressQuestion& question,
                               const PressFinding& finding, Trials& trials) {
  const Stroke& stroke = finding.stroke;
  const Micros slack = 4 * longest_frame(request.settings);
  ScriptTest test{
      fmt::format("{} at {} of {}", control_name(stroke.control), format_clock(stroke.press),
                  std::filesystem::path(request.take.path).filename().string()),
      request.settings};
  test.expectations = expectations_for(question, finding, slack);
  const Micros end =
      std::chrono::ceil<std::chrono::milliseconds>(finding.shows_at + slack + kAfterAnswer);
  test.settings.length = end;
  // The control's next press would be judged too.
  const Micros to = std::min(end, finding.press_after);
  const Micros from = std::chrono::ceil<std::chrono::milliseconds>(finding.leaves_at);
  for (const bool as_lines : {true, false}) {
    Draft draft{restored_excerpt(test, request.take, std::min(from, stroke.press), to, as_lines)};
    if (fails_as_it_should(draft, trials)) return draft;
  }
  return std::nullopt;
}

}  // namespace

Draft draft_failing_test(const DraftRequest& request, const Replay& replay,
                         const ReportProgress& progress) {
  PressQuestion question;
  const std::vector<PressFinding> faults = request.take.map.empty()
                                               ? faults_near(request, replay, question, progress)
                                               : std::vector<PressFinding>{};
  Trials trials(request.game);
  for (const PressFinding& finding : faults) {
    progress("checking the draft", 0, 0);
    if (std::optional<Draft> draft = draft_for(request, question, finding, trials))
      return std::move(*draft);
  }
  trials.end_trunks();

  // No one press is to blame, so the situation is all that holds at every rate.
  const Error nothing(
      {request.take.path},
      fmt::format(
          "nothing goes wrong around {} at these rates; `compare` finds where something does",
          format_clock(request.excerpt->around)));
  Replay cut = replay;
  cut.playback.open.warn = nullptr;
  cut.spec.length = request.excerpt->around + request.excerpt->after;
  const std::optional<FirstDifference> first =
      compare({{{"", cut}}, request.settings.rates, request.settings.phases}, progress).first;
  if (!first) throw Error(nothing);
  Draft draft = draft_test(request, progress);
  const auto is_other = [&](const Unsettled& unsettled) {
    return format_expectation(unsettled.expectation).find(first->difference.name) ==
           std::string::npos;
  };
  if (!std::ranges::all_of(draft.unsettled, is_other)) std::erase_if(draft.unsettled, is_other);
  std::vector<Expectation>& held = draft.test.expectations;
  if (!std::exchange(draft.test.settings.xfail, std::nullopt)) {
    if (draft.unsettled.empty()) throw Error(nothing);
    std::erase_if(held, [](const Expectation& expectation) {
      return !std::holds_alternative<CountClaim>(expectation.claim);
    });
    for (Expectation& expectation : held) expectation.required = true;
    for (const Unsettled& unsettled : std::exchange(draft.unsettled, {}))
      held.push_back(unsettled.expectation);
  }
  if (!fails_as_it_should(draft, trials)) throw Error(nothing);
  return draft;
}

}  // namespace retap::inline analyses
