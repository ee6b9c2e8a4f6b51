#include <algorithm>
#include <bit>

#include "inputs/timeline.hpp"
#include "shrink/passes.hpp"

namespace retap {
namespace {

using namespace std::chrono_literals;

/// A game in fixed steps may look this much later than its frame.
constexpr Micros kStepSlack = 5ms;
constexpr std::size_t kMostLeadUpLines = 32;

// The lines of a lead-up carry these as their source text, which no edit changes.
constexpr std::string_view kLeftOut = "lead-up, left out by the workaround";
constexpr std::string_view kLeftIn = "lead-up";

std::optional<ScriptTest> with_longer_taps(ScriptTest test) {
  const Micros least = longest_frame(test.settings) + kStepSlack;
  bool changed = false;
  for (TimedLine& line : test.lines) {
    InputStep* step = input_of(line);
    if (step == nullptr || step->verb != InputVerb::tap || step->duration >= least) continue;
    step->duration = least;
    changed = true;
  }
  return changed ? std::optional(std::move(test)) : std::nullopt;
}

/// The start and end of each line of the lead-up, counted from the first.
std::vector<Micros> lead_up_of(const ScriptTest& test) {
  std::vector<Micros> times;
  std::optional<Micros> start;
  for (const TimedLine& line : test.lines) {
    if (line.source.text != kLeftOut && line.source.text != kLeftIn) continue;
    if (!start) start = line.at.offset;
    times.insert(times.end(), {line.at.offset - *start, end_of(line) - *start});
  }
  return times;
}

/// Only as long as the lead-up is whole, since a game may be right to ignore a press after a part.
Workaround without_lead_up(const ScriptTest& marked) {
  return [whole = lead_up_of(marked)](ScriptTest test) -> std::optional<ScriptTest> {
    if (lead_up_of(test) != whole) return std::nullopt;
    std::erase_if(test.lines, [](const TimedLine& line) { return line.source.text == kLeftOut; });
    return test;
  };
}

}  // namespace

bool try_longer_taps(Smallest& smallest, ScriptTest test) {
  // A value grows with the time that a button is held, so longer taps could make up for lost ones.
  const Claim& claim = smallest.claim();
  if (!mentions_of(claim).value.empty()) return false;
  // A longer tap may be answered later than the fixed game would, and so hit another span of time.
  const bool has_earliest_time =
      !mentions_of(claim).times.empty() || smallest.failure().kind() == FindingKind::timed_line ||
      (std::holds_alternative<LatencyClaim>(claim) && !question_of(claim));
  fold_taps(test.lines);
  return smallest.adopt(std::move(test), with_longer_taps,
                        has_earliest_time ? Edits::drop_inputs : Edits::round_numbers);
}

bool try_without_lead_up(Smallest& smallest, ScriptTest test, Trials& trials) {
  const std::optional<AwaitedAnswer> question = question_of(smallest.claim());
  if (!question || std::ranges::any_of(test.lines, is_wait)) return false;
  fold_taps(test.lines);
  sort_lines(test.lines);
  std::vector<TimedLine>& lines = test.lines;
  const auto press = std::find_if(lines.rbegin(), lines.rend(), [&](const TimedLine& line) {
    return is_press_line(line) && line.at.offset <= smallest.miss().focus.time;
  });
  if (press == lines.rend()) return false;
  press->source.text = kLeftIn;

  // Without the press itself, any game would pass.
  const auto questions_in = [&](const ScriptTest& version) {
    return trials.times_of(version, smallest.failure().failing_run(), question->event).size();
  };
  const std::size_t questions = questions_in(test);
  std::size_t count = 0;
  for (auto line = press + 1; line != lines.rend() && count < kMostLeadUpLines; ++line) {
    const InputStep* step = input_of(*line);
    const bool stays =
        is_play(*line) || (step != nullptr && step->control == input_of(*press)->control);
    line->source.text = stays ? kLeftIn : kLeftOut;
    if (stays || (!std::has_single_bit(++count) && line + 1 != lines.rend())) continue;
    const Workaround workaround = without_lead_up(test);
    if (questions_in(*workaround(test)) == questions &&
        smallest.adopt(test, workaround, Edits::drop_inputs)) {
      return true;
    }
  }
  return false;
}

}  // namespace retap
