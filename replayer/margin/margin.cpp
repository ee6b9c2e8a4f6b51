#include "margin/margin.hpp"

#include <algorithm>

#include "inputs/timeline.hpp"
#include "trials/baseline.hpp"

namespace retap {
namespace {

constexpr Micros kResolution{100};
constexpr Micros kFirstStride{1'000};
/// Under a frame at 30 Hz, so that a stride does not pass over a whole frame that fails.
constexpr Micros kLongestStride{32'000};

/// Strides out to the first amount that does not pass, then halves the last stride.
template <typename Passes>
Leeway search_outwards(Micros reach, const Passes& passes) {
  Micros good{};
  Micros bad = kNever;
  while (bad == kNever && good < reach) {
    const Micros next = std::min(good + std::clamp(good, kFirstStride, kLongestStride), reach);
    (passes(next) ? good : bad) = next;
  }
  if (bad == kNever) return {good, false};
  while (bad - good > kResolution) {
    const Micros middle =
        good + std::max<Micros::rep>((bad - good) / kResolution / 2, 1) * kResolution;
    (passes(middle) ? good : bad) = middle;
  }
  return {good, true};
}

/// The runs that judge this rate. Empty if no expectation is about it.
std::optional<RunChoice> runs_judging(const ScriptTest& test, const Rate& rate) {
  const TestSettings& settings = test.settings;
  std::optional<RunChoice> choice;
  for (const Expectation& expectation : test.expectations) {
    if (!among_rates(settings, expectation.on, rate)) continue;
    if (!choice) choice = RunChoice{{rate}};
    if (!compares_runs(expectation)) continue;
    const auto other = std::ranges::find_if(settings.rates, [&](const Rate& listed) {
      return listed != rate && among_rates(settings, expectation.on, listed);
    });
    if (other != settings.rates.end()) choice->rates.push_back(*other);
  }
  return choice;
}

PressMargin margin_of(const ScriptTest& test, std::size_t index, Micros limit, Trials& trials) {
  const TimedLine& press = test.lines[index];
  const Micros start = press.at.anchor.empty() ? first_moment(test.settings).offset : Micros{0};
  const Micros room_before = press.at.offset - start;
  const Micros room_after = test.settings.length.value_or(kNever) - press.at.offset;

  PressMargin margin{press};
  for (const Rate& rate : test.settings.rates) {
    const std::optional<RunChoice> runs = runs_judging(test, rate);
    if (!runs) continue;
    const auto passes = [&](Micros by) {
      ScriptTest moved = test;
      shift_line(moved.lines, index, by);
      cover_watched_times(moved, trials);
      return trials.run_edited(std::move(moved), *runs).status == TestStatus::passed;
    };
    margin.rates.push_back(
        {rate,
         search_outwards(std::min(limit, room_before), [&](Micros by) { return passes(-by); }),
         search_outwards(std::min(limit, room_after), passes)});
  }
  return margin;
}

TestMargins margins_of(const ScriptTest& written, const MarginOptions& options, Trials& trials) {
  const std::string task = "moving the presses of " + quote(written.name);
  options.progress(task, 0, 0);
  Baseline baseline = baseline_of(written, trials);
  TestMargins margins{&written, baseline.fails, {}, std::move(baseline.notes)};
  if (!baseline.test) return margins;

  std::vector<std::size_t> presses;
  for (std::size_t index = 0; index < baseline.test->lines.size(); ++index) {
    const TimedLine& line = baseline.test->lines[index];
    if (is_press(line) && line.at.offset >= options.from && line.at.offset < options.to) {
      presses.push_back(index);
    }
  }
  if (presses.empty()) margins.notes.emplace_back("it has no press to move");
  for (const std::size_t index : presses) {
    options.progress(task, std::ssize(margins.presses), std::ssize(presses));
    margins.presses.push_back(margin_of(*baseline.test, index, options.limit, trials));
  }
  return margins;
}

}  // namespace

std::vector<TestMargins> find_margins(std::span<const ScriptTest> tests,
                                      const MarginOptions& options) {
  if (options.limit < kResolution) throw Error("--limit must be at least 100us");
  Trials trials(options.game);
  std::vector<TestMargins> margins;
  for (const ScriptTest& test : tests) margins.push_back(margins_of(test, options, trials));
  if (std::ranges::all_of(
          margins, [](const TestMargins& one) { return !one.fails && one.presses.empty(); })) {
    throw Error(tests.front().source.place, "nothing to measure: " + margins.front().notes.back());
  }
  return margins;
}

}  // namespace retap
