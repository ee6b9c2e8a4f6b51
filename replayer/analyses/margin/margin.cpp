#include "analyses/margin/margin.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analyses/trials/excerpt.hpp"
#include "analyses/trials/take_inputs.hpp"
#include "analyses/trials/test_edits.hpp"
#include "analyses/trials/trials.hpp"
#include "base/wording.hpp"
#include "feeds/take_feed.hpp"
#include "script/format_script.hpp"
#include "suite/parallel.hpp"
#include "suite/request.hpp"
#include "trace/format.hpp"

namespace retap::inline analyses {
namespace {

constexpr Micros kResolution{100};
constexpr Micros kFirstStride{1'000};
/// For the game's own windows of time. What depends on the frames is found by their edges.
constexpr Micros kLongestStride{8'000};

constexpr Micros kLongestWholeTake = std::chrono::seconds{10};
/// Moves that are tried together, which share the cost of starting a worker.
constexpr std::ptrdiff_t kBatch = 16;

/// When one run's frames come, counted from the press.
struct RunFrames {
  Phase phase;
  std::vector<Micros> times;
};

/// Moves one press one way, at one rate.
class EdgeSearch {
 public:
  EdgeSearch(const ScriptTest& test, std::size_t press, int direction, RunChoice runs,
             const std::vector<RunFrames>& frames, Trials& trials)
      : test_(test),
        press_(press),
        direction_(direction),
        runs_(std::move(runs)),
        frames_(frames),
        trials_(trials) {}

  /// Finds the nearest move that fails, of the strides and of those that take the press or its
  /// release into another frame. Then halves the way there from the stride before it.
  Leeway within(Micros reach) {
    std::vector<Micros> strides;
    for (Micros amount{}; amount < reach; strides.push_back(amount)) {
      amount = std::min(amount + std::clamp(amount, kFirstStride, kLongestStride), reach);
    }
    Micros bad = first_failing(strides, runs_);
    for (const auto& [phase, times] : frames_) {
      RunChoice own = runs_;
      if (std::ranges::none_of(test_.expectations, compares_runs)) own.phases = {phase};
      bad = std::min(bad, first_failing(frame_edges(times, std::min(bad, reach)), own));
    }
    if (bad == kNever) return {std::max(reach, Micros{0}), false};

    const auto beyond = std::ranges::lower_bound(strides, bad);
    Micros good = beyond == strides.begin() ? Micros{0} : beyond[-1];
    while (bad - good > kResolution) {
      const Micros middle =
          good + std::max<Micros::rep>((bad - good) / kResolution / 2, 1) * kResolution;
      (first_failing({middle}, runs_) == kNever ? good : bad) = middle;
    }
    return {good, true};
  }

 private:
  [[nodiscard]] std::vector<Micros> frame_edges(const std::vector<Micros>& frames,
                                                Micros below) const {
    std::set<Micros> amounts;
    for (const Micros frame : frames) {
      for (const Micros edge :
           {frame, frame - tap_length(test_.lines[press_]).value_or(Micros{0})}) {
        // A frame sees the input of its own instant.
        const Micros least = direction_ > 0 ? edge + Micros{1} : -edge;
        const Micros amount = (least + kResolution - Micros{1}) / kResolution * kResolution;
        if (least > Micros{0} && amount < below) amounts.insert(amount);
      }
    }
    return {amounts.begin(), amounts.end()};
  }

  /// Input cannot be played before its frame is known, so `frame 7` less 1ms becomes `frame 6+…`.
  void count_from_earlier_frame(TimedLine& line) const {
    if (!line.at.anchor.frame || line.at.offset >= Micros{0}) return;
    const std::vector<Micros>& times = frames_.front().times;
    const Micros own_time = -test_.lines[press_].at.offset;
    const auto own = std::ranges::lower_bound(times, own_time);
    const auto earlier = std::ranges::upper_bound(times, own_time + line.at.offset) - 1;
    const Anchor old = line.at.anchor;
    const auto move = [&](Moment& moment) {
      if (moment.anchor != old) return;
      moment.offset += own_time - *earlier;
      *moment.anchor.frame -= static_cast<std::int32_t>(own - earlier);
    };
    move(line.at);
    if (PressStep* press = press_of(line); press != nullptr && press->until) move(*press->until);
  }

  /// `kNever` if the test passes with each of these moves.
  Micros first_failing(const std::vector<Micros>& amounts, const RunChoice& runs) {
    for (std::ptrdiff_t start = 0; start < std::ssize(amounts); start += kBatch) {
      std::vector<ScriptTest> moved(std::min(kBatch, std::ssize(amounts) - start), test_);
      for (std::size_t index = 0; index < moved.size(); ++index) {
        shift_line(moved[index].lines, press_, direction_ * amounts[start + index]);
        for (TimedLine& line : moved[index].lines) count_from_earlier_frame(line);
        cover_watched_times(moved[index], trials_);
      }
      const std::vector<Verdict> verdicts = trials_.run_all(std::move(moved), runs, 1);
      const auto failed = std::ranges::find_if(
          verdicts, [](const Verdict& verdict) { return verdict.status != TestStatus::passed; });
      if (failed != verdicts.end()) return amounts[start + (failed - verdicts.begin())];
    }
    return kNever;
  }

  const ScriptTest& test_;
  std::size_t press_;
  int direction_;
  RunChoice runs_;
  const std::vector<RunFrames>& frames_;
  Trials& trials_;
};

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

/// Empty if no expectation is about this rate.
std::optional<RateMargin> margin_of(const ScriptTest& test, std::size_t index, const Rate& rate,
                                    Micros limit, Trials& trials) {
  const std::optional<RunChoice> runs = runs_judging(test, rate);
  if (!runs) return std::nullopt;
  const TimedLine& press = test.lines[index];
  std::vector<RunFrames> frames;
  for (const RunCase& run : cases_of(test.settings)) {
    if (run.rate == rate) frames.push_back({run.phase, trials.frame_times(test, run, press.at)});
  }
  const auto leeway = [&](int direction, Micros room) {
    return EdgeSearch(test, index, direction, *runs, frames, trials).within(std::min(limit, room));
  };
  const Micros start = press.at.anchor.empty() ? first_moment(test.settings).offset : Micros{0};
  Micros before = press.at.offset - start;
  Micros after = test.settings.length.value_or(kNever) - times_of(press).back().offset;
  if (const std::vector<Micros>& times = frames.front().times;
      press.at.anchor.frame && !times.empty()) {
    const Micros at = trials.time_of(test, {rate, frames.front().phase}, press.at).value_or(kNever);
    before = std::min(-times.front(), at - first_moment(test.settings).offset);
    // Other phases have their frames up to one frame later.
    after = test.settings.length.value_or(kNever) - at - slowest_frame(rate);
  }
  return RateMargin{rate, leeway(-1, before), leeway(1, after)};
}

/// The take, if the test plays only that, and judges each press by itself. A press is then moved in
/// the state that it met, and only the seconds around it are played.
const PlayStep* take_to_excerpt(const ScriptTest& test, Trials& trials) {
  const auto* take = test.lines.size() == 1 ? std::get_if<PlayStep>(&test.lines[0].step) : nullptr;
  const auto is_local = [](const Expectation& expectation) {
    return question_of(expectation.claim) && mentions_of(expectation.claim).conditions.empty();
  };
  const bool fits = take != nullptr && test.lines[0].at == Moment{} && take->from == Micros{0} &&
                    take->map.empty() && !test.settings.restore && test.settings.game.exists() &&
                    std::ranges::all_of(test.expectations, is_local);
  return fits && (has_recorded_frames({take->path}) || trials.measure(test).end > kLongestWholeTake)
             ? take
             : nullptr;
}

std::optional<RateMargin> margin_in_excerpt(const ScriptTest& test, const PlayStep& take,
                                            const TimedLine& press, const Rate& rate, Micros limit,
                                            Trials& trials) {
  const Micros from =
      std::max(Micros{0}, press.at.offset - limit - 2 * longest_frame(test.settings));
  const Micros to = std::min(end_of(press), press.at.offset + kRunTail) + limit;
  ScriptTest excerpt = restored_excerpt(test, take, from, to + kRunTail);
  // A press that the end would cut short is not the player's.
  std::erase_if(excerpt.lines,
                [&](const TimedLine& line) { return is_press_line(line) && line.at.offset >= to; });
  excerpt.settings.length = to + 2 * kRunTail;
  std::erase_if(excerpt.expectations, [&](const Expectation& expectation) {
    return trials
        .times_of(excerpt, cases_of(excerpt.settings).front(),
                  question_of(expectation.claim)->event)
        .empty();
  });
  const auto moved = std::ranges::find_if(excerpt.lines, [&](const TimedLine& line) {
    return is_press_line(line) && line.at == press.at &&
           input_of(line)->control == input_of(press)->control;
  });
  if (excerpt.expectations.empty())
    return RateMargin{rate, {std::min(limit, press.at.offset)}, {limit}};
  if (moved == excerpt.lines.end() ||
      trials.run_edited(excerpt, {{rate}}).status != TestStatus::passed)
    return std::nullopt;
  return margin_of(excerpt, moved - excerpt.lines.begin(), rate, limit, trials);
}

TestMargins margins_of(const ScriptTest& written, const MarginOptions& options, Trials& trials) {
  const std::string task = "moving the presses of " + quote(written.name);
  options.progress(task, 0, 0);
  Baseline baseline = baseline_of(written, trials);
  const PlayStep* take =
      baseline.fails || written.settings.xfail ? nullptr : take_to_excerpt(written, trials);
  if (take != nullptr) {
    baseline = {written};
    baseline.test->lines = take_inputs(*take, {});
  }
  TestMargins margins{&written, baseline.fails, {}, std::move(baseline.notes)};
  if (!baseline.test) return margins;

  const ScriptTest& test = *baseline.test;
  std::vector<std::size_t> presses;
  for (std::size_t index = 0; index < test.lines.size(); ++index) {
    const TimedLine& line = test.lines[index];
    if (is_press_line(line) && line.at.offset >= options.from && line.at.offset < options.to) {
      presses.push_back(index);
      margins.presses.push_back({line});
    }
  }
  if (presses.empty()) margins.notes.emplace_back("it has no press to move");

  const std::vector<Rate>& rates = test.settings.rates;
  const auto search = [&](std::size_t job) {
    const std::size_t press = presses[job / rates.size()];
    const Rate& rate = rates[job % rates.size()];
    return take != nullptr
               ? margin_in_excerpt(written, *take, test.lines[press], rate, options.limit, trials)
               : margin_of(test, press, rate, options.limit, trials);
  };
  trials.end_trunks();
  in_parallel(
      presses.size() * rates.size(), 1, search,
      [&](std::size_t job, const std::optional<RateMargin>& margin) {
        options.progress(task, static_cast<std::int64_t>(job / rates.size()), std::ssize(presses));
        PressMargin& press = margins.presses[job / rates.size()];
        const Rate& rate = rates[job % rates.size()];
        if (margin) {
          press.rates.push_back(*margin);
        } else if (runs_judging(test, rate)) {
          margins.notes.push_back(
              fmt::format("from the state that the press at {} met, the test does not pass at {}",
                          format_moment(press.press.at), format_rate(rate)));
        }
      });
  return margins;
}

std::string press_words(const TimedLine& press) {
  return fmt::format("at {} {}", format_moment(press.at), format_input(press));
}

std::string leeway_words(Leeway leeway, Moment edge, int direction) {
  if (!leeway.is_edge) return format_time(leeway.amount) + " or more";
  edge.offset += direction * leeway.amount;
  if (edge.offset < Micros{0}) return format_time(leeway.amount);  // before a frame
  return fmt::format("{} ({} {})", format_time(leeway.amount), direction < 0 ? "from" : "to",
                     printable(format_moment(edge)));
}

Json press_json(const PressMargin& margin) {
  Json rates = Json::array();
  for (const auto& [rate, early, late] : margin.rates) {
    rates.push_back({{"rate", format_rate(rate)},
                     {"early_us", early.amount.count()},
                     {"late_us", late.amount.count()},
                     {"fails_earlier", early.is_edge},
                     {"fails_later", late.is_edge}});
  }
  const TimedLine& press = margin.press;
  const auto& [wait, frame] = press.at.anchor;
  return {{"line", press.source.place.line},        {"control", target_of(press)},
          {"t_us", press.at.offset.count()},        {"after", wait.empty() ? Json() : Json(wait)},
          {"frame", frame ? Json(*frame) : Json()}, {"rates", std::move(rates)}};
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

std::string format_margins(std::span<const TestMargins> margins) {
  std::string text;
  for (const auto& [test, fails, presses, notes] : margins) {
    text += fmt::format("{}{}: {}\n", text.empty() ? "" : "\n", place_words(test->source.place),
                        quote(test->name));
    std::vector<TableRow> rows{{"press", "rate", "may come early by", "may come late by"}};
    for (const auto& [press, rates] : presses) {
      for (const RateMargin& margin : rates) {
        rows.push_back({&margin == rates.data() ? printable(press_words(press)) : "",
                        format_rate(margin.rate), leeway_words(margin.early, press.at, -1),
                        leeway_words(margin.late, press.at, 1)});
      }
    }
    if (!presses.empty()) text += format_table(rows, "  ");
    for (const std::string& note : notes) text += fmt::format("  {}\n", printable(note));
  }
  return text;
}

std::string format_margins_json(std::span<const TestMargins> margins) {
  Json tests = Json::array();
  for (const auto& [test, fails, presses, notes] : margins) {
    Json list = Json::array();
    for (const PressMargin& press : presses) list.push_back(press_json(press));
    tests.push_back(test_json(*test, fails, notes))["presses"] = std::move(list);
  }
  return Json{{"tests", std::move(tests)}}.line();
}

}  // namespace retap::inline analyses
