#include <algorithm>

#include "inputs/timeline.hpp"
#include "inputs/unroll.hpp"
#include "shrink/passes.hpp"

namespace retap {
namespace {

using namespace std::chrono_literals;

/// A pause is left this long, so that a game has started and a reader sees two things happen.
constexpr Micros kShortestPause = 100ms;

Micros time_of(Delay delay, const TestSettings& settings) {
  return delay.in_frames ? (delay.amount + 1) * longest_frame(settings) : Micros{delay.amount};
}

/// How long the run goes on after its input. With less, a press would go unanswered merely
/// because the run ended.
Micros tail_of(const ScriptTest& test) {
  Delay limit;
  const Claim& claim = test.expectations.back().claim;
  if (const auto* each = std::get_if<EachClaim>(&claim)) limit = each->within;
  if (const auto* latency = std::get_if<LatencyClaim>(&claim)) limit = latency->limit;
  return std::max(kRunTail, 2 * time_of(limit, test.settings));
}

/// Whether a game without the bug could pass or fail by where an input falls within a frame.
bool depends_on_frames(const Smallest& smallest) {
  const Claim& claim = smallest.claim();
  return smallest.failure().kind() == FindingKind::timed_line ||
         std::holds_alternative<EachClaim>(claim) || std::holds_alternative<LatencyClaim>(claim) ||
         !mentions_of(claim).times.empty();
}

/// Whether input may come whole seconds sooner. That keeps its place among steady frames.
bool may_cut_time(const Smallest& smallest) {
  const auto repeats_each_second = [](const Rate& rate) {
    return rate.kind == RateKind::steady && rate.hertz.millionths % Fixed::kOne == 0;
  };
  return !counts_frames(smallest.test()) &&
         (smallest.allowed() >= Edits::round_numbers || !depends_on_frames(smallest) ||
          std::ranges::all_of(smallest.test().settings.rates, repeats_each_second));
}

/// The time from which no input can change whether the claim held up to the failure.
std::optional<Micros> certain_from(const Smallest& smallest, Trials& trials) {
  const ScriptTest& test = smallest.test();
  const Claim& claim = smallest.claim();
  if (const std::optional<AwaitedAnswer> question = question_of(claim)) {
    // A later press is judged too, and may need more input for its answer.
    const Micros limit = time_of(question->limit, test.settings);
    Micros end = smallest.miss().focus.time + limit;
    const std::vector<Micros> asked =
        trials.times_of(test, smallest.failure().failing_run(), question->event);
    if (asked.empty()) return std::nullopt;
    for (const Micros time : asked) {
      if (time <= end) end = std::max(end, time + limit);
    }
    return end + 1us;
  }
  if (forbids(claim)) return smallest.miss().focus.time + 1us;
  std::optional<Moment> end;
  if (const auto* count = std::get_if<CountClaim>(&claim)) {
    end = count->at ? count->at : count->period.to;
  } else if (const auto* value = std::get_if<ValueClaim>(&claim)) {
    const Measure& measure = value->measure;
    end = measure.scope == Scope::at_time ? measure.time : measure.period.to;
  }
  if (!end) return std::nullopt;
  return end->offset + longest_frame(test.settings);
}

bool has_waits(const ScriptTest& test) { return std::ranges::any_of(test.lines, is_wait); }

bool trim_end(Smallest& smallest, Micros amount, Micros unit) {
  const Micros end = (smallest.size().end - amount) / unit * unit;
  return smallest.edit([&](ScriptTest& test) {
    drop_from(test, end);
    if (!test.settings.length || has_waits(test) || counts_frames(test)) return;
    Micros needed = end + tail_of(test);
    for (const TimedLine& line : test.lines) needed = std::max(needed, end_of(line));
    for (const Micros time : watched_times(test)) needed = std::max(needed, time);
    test.settings.length = std::min(*test.settings.length, needed);
  });
}

/// Where the time before the input cannot be cut, it does not count.
Micros input_start(const Smallest& smallest) {
  const ScriptTest& test = smallest.test();
  if (may_cut_time(smallest) || test.lines.empty()) return first_moment(test.settings).offset;
  return std::ranges::min(test.lines, {}, [](const TimedLine& line) { return line.at.offset; })
      .at.offset;
}

bool trim_start(Smallest& smallest, Micros amount, Micros unit) {
  amount += input_start(smallest);
  if (smallest.test().settings.restore || counts_frames(smallest.test())) return false;
  for (const Micros time : watched_times(smallest.test())) amount = std::min(amount, time - unit);
  amount = amount / unit * unit;
  return amount > 0s && smallest.edit([&](ScriptTest& test) {
    drop_before(test, amount);
    if (may_cut_time(smallest)) cut_time(test, 0s, amount);
  });
}

/// Each time at which something happens or is looked at, in order.
std::vector<Micros> busy_times(const ScriptTest& test) {
  std::vector<Micros> times = watched_times(test);
  times.push_back(first_moment(test.settings).offset);
  for (const TimedLine& line : test.lines) {
    if (line.at.anchor.empty()) times.insert(times.end(), {line.at.offset, end_of(line)});
  }
  std::ranges::sort(times);
  return times;
}

/// Cuts as many of `most` units as it can from `start` on.
void cut_units(Smallest& smallest, Micros start, Micros unit, std::int64_t most) {
  const auto cut = [&](std::int64_t units) {
    return smallest.edit([&](ScriptTest& test) { cut_time(test, start, start + units * unit); });
  };
  // Under a varying rate only some cuts fit the frames, so try several of the largest.
  std::int64_t left = 0;
  while (left < most && !cut(most - left)) left += left < 4 ? 1 : left;
  if (left <= 4) return;
  left = std::min(left, most);
  for (std::int64_t units = left / 4; units > 0; units /= 2) {
    while (units < left && cut(units)) left -= units;
  }
}

}  // namespace

void cut_after_failure(Smallest& smallest, Trials& trials) {
  const ScriptTest& whole = smallest.test();
  if (smallest.failure().kind() != FindingKind::expectation || has_waits(whole) ||
      counts_frames(whole)) {
    return;
  }
  std::optional<Micros> end = certain_from(smallest, trials);
  if (!end) return;
  for (const Micros time : watched_times(whole)) end = std::max(*end, time);
  end = std::chrono::ceil<std::chrono::milliseconds>(*end);
  const Micros input_end = *end + (forbids(smallest.claim()) ? longest_frame(whole.settings) : 0s);
  // A bound on a value is always narrowed, since inputs may yet be dropped that kept it in bounds.
  const bool is_bound =
      forbids(smallest.claim()) && std::holds_alternative<ValueClaim>(smallest.claim());
  if (!is_bound && input_end + kRunTail >= smallest.size().end) return;
  smallest.edit([&](ScriptTest& test) {
    drop_from(test, input_end);
    test.settings.length = std::min(test.settings.length.value_or(kNever), *end + tail_of(test));
    // What is forbidden may rightly come once the input has stopped.
    Claim& claim = test.expectations.back().claim;
    if (!forbids(claim)) return;
    auto* count = std::get_if<CountClaim>(&claim);
    if (count != nullptr && count->at) return;
    Period& period = count != nullptr ? count->period : std::get<ValueClaim>(claim).measure.period;
    if (!period.to) period.to = Moment{*end};
  });
}

void trim_ends(Smallest& smallest, Micros unit) {
  const auto span = [&] { return smallest.size().end - input_start(smallest); };
  const auto trim = [&](int divisor) {
    const Micros before = span();
    return (trim_end(smallest, before / divisor, unit) ||
            trim_start(smallest, before / divisor, unit)) &&
           span() < before;
  };
  while (span() > 4 * unit && (trim(2) || trim(4))) {
  }
}

void close_pauses(Smallest& smallest) {
  const auto plays_input = [](const TimedLine& line) {
    return is_play(line) && !plays_only_setup(line);
  };
  if (!may_cut_time(smallest) || std::ranges::any_of(smallest.test().lines, plays_input)) return;
  for (const Micros unit : {Micros(1s), kShortestPause}) {
    const std::vector<Micros> times = busy_times(smallest.test());
    const std::optional<Micros> length = smallest.test().settings.length;
    if (length && !has_waits(smallest.test())) {
      const Micros start = times.back() + tail_of(smallest.test());
      cut_units(smallest, start, unit, (*length - start) / unit);
    }
    // Short cuts would press inputs up against what the game rightly refuses, as a jump in the air.
    std::size_t pauses = times.size() - 1;
    if (unit == kShortestPause && smallest.allowed() != Edits::all) {
      pauses = std::min<std::size_t>(pauses, smallest.allowed() == Edits::round_numbers ? 1 : 0);
    }
    // From the back, so that a cut moves none of the times that are still to come.
    for (std::size_t next = pauses; next > 0; --next) {
      const Micros start = times[next - 1] + kShortestPause;
      cut_units(smallest, start, unit, (times[next] - start) / unit);
    }
  }
}

}  // namespace retap
