#include "analyses/shrink/passes.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <span>

#include "analyses/trials/test_edits.hpp"
#include "analyses/trials/trials.hpp"
#include "analyses/trials/unroll.hpp"

namespace retap::inline analyses {
namespace {

/// Those with the most lines go first, which makes the later runs cheap.
void drop_controls(Smallest& smallest) {
  std::map<std::string, std::int64_t> lines;
  for (const TimedLine& line : smallest.test().lines) ++lines[target_of(line)];
  std::vector<std::pair<std::string, std::int64_t>> controls(lines.begin(), lines.end());
  std::ranges::stable_sort(controls, std::greater{},
                           [](const auto& entry) { return entry.second; });
  for (const auto& control : controls) {
    if (control.first.empty() || control.second == 1) continue;
    smallest.edit([&](ScriptTest& test) {
      std::erase_if(test.lines,
                    [&](const TimedLine& line) { return target_of(line) == control.first; });
    });
  }
}

void drop_lines(Smallest& smallest) {
  ScriptTest bare = smallest.test();
  const std::vector<TimedLine> lines = std::exchange(bare.lines, {});
  std::vector<std::size_t> waits;
  std::vector<std::size_t> others;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    (is_wait(lines[index]) ? waits : others).push_back(index);
  }
  reduce(others, [&](const std::vector<std::size_t>& rest) {
    std::vector<std::size_t> kept;
    std::ranges::merge(rest, waits, std::back_inserter(kept));
    ScriptTest candidate = bare;
    for (const std::size_t index : kept) candidate.lines.push_back(lines[index]);
    return smallest.offer(std::move(candidate));
  });
}

void drop_unused_waits(Smallest& smallest) {
  for (std::size_t index = smallest.test().lines.size(); index-- > 0;) {
    const auto* wait = std::get_if<WaitStep>(&smallest.test().lines[index].step);
    if (wait == nullptr || uses_anchor(smallest.test(), wait->name)) continue;
    smallest.edit([&](ScriptTest& test) {
      test.lines.erase(test.lines.begin() + static_cast<std::ptrdiff_t>(index));
    });
  }
}

/// Keeps `count` of the line's taps or characters, from `first` on, at the times that they had.
void keep_taps(TimedLine& line, std::int64_t first, std::int64_t count) {
  PressStep& press = *press_of(line);
  const Micros every{press.every.amount};
  line.at.offset += first * every;
  if (auto* typed = std::get_if<TypedText>(&press.target)) {
    typed->text = typed->text.substr(first, count);
  } else if (count > 1) {
    press.until->offset = line.at.offset + count * every;
  } else {
    press.every = {};
    press.until.reset();
  }
}

void trim_taps(Smallest& smallest, std::size_t index) {
  const auto taps = [&] {
    const TimedLine& line = smallest.test().lines[index];
    return count_taps(*press_of(line), line.at).value_or(1);
  };
  const auto keep = [&](std::int64_t first, std::int64_t count) {
    return smallest.edit([&](ScriptTest& test) { keep_taps(test.lines[index], first, count); });
  };
  const bool may_start_later = !press_of(smallest.test().lines[index])->every.in_frames;
  for (std::int64_t stretch = taps() / 2; stretch > 0;) {
    const std::int64_t rest = taps() - stretch;
    const bool is_shorter = keep(0, rest) || (may_start_later && keep(stretch, rest));
    stretch = is_shorter ? std::min(stretch, taps() / 2) : stretch / 2;
  }
}

/// Later characters come sooner, so this needs a good build.
void drop_characters(Smallest& smallest, std::size_t index) {
  const auto* typed = std::get_if<TypedText>(&press_of(smallest.test().lines[index])->target);
  if (typed == nullptr || typed->text.size() < 3 || smallest.allowed() != Edits::all) return;
  reduce(std::vector(typed->text.begin(), typed->text.end()), [&](const std::vector<char>& rest) {
    return !rest.empty() && smallest.edit([&](ScriptTest& test) {
      press_of(test.lines[index])->target = TypedText{{rest.begin(), rest.end()}};
    });
  });
}

/// The next move of the same control, if the line at `index` is a move and has one.
std::optional<std::size_t> next_move(const std::vector<TimedLine>& lines, std::size_t index) {
  const InputStep* move = input_of(lines[index]);
  if (move == nullptr || (move->verb != InputVerb::move_to && move->verb != InputVerb::move_by)) {
    return std::nullopt;
  }
  for (std::size_t next = index + 1; next < lines.size(); ++next) {
    const InputStep* step = input_of(lines[next]);
    if (step != nullptr && step->verb == move->verb && step->control == move->control &&
        lines[next].at.anchor == lines[index].at.anchor &&
        lines[next].at.offset >= lines[index].at.offset) {
      return next;
    }
  }
  return std::nullopt;
}

void join(std::vector<TimedLine>& lines, std::size_t first, std::size_t second) {
  InputStep& move = *input_of(lines[first]);
  const InputStep& later = *input_of(lines[second]);
  if (move.verb == InputVerb::move_by) {
    std::ranges::transform(move.amounts, later.amounts, move.amounts.begin(), std::plus{});
  } else {
    move.amounts = later.amounts;
    move.duration = end_of(lines[second]) - lines[first].at.offset;
  }
  lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(second));
}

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

bool trim_end(Smallest& smallest, Micros amount, Micros unit) {
  const Micros end = (smallest.size().end - amount) / unit * unit;
  return smallest.edit([&](ScriptTest& test) {
    drop_from(test, end);
    if (!test.settings.length || has_open_end(test) || counts_frames(test)) return;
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

constexpr std::array<std::int64_t, 7> kTimeUnits{100'000, 50'000, 10'000, 5'000, 1'000, 100, 10};
constexpr std::array<std::int64_t, 5> kPositionUnits{1'000'000, 500'000, 100'000, 10'000, 1'000};
constexpr std::array<std::int64_t, 3> kMovementUnits{100'000'000, 10'000'000, 1'000'000};

/// Tries the multiples on both sides of `number`, coarse units first, until `accept` takes one or
/// the number is such a multiple itself.
template <typename Accept>
void round_off(std::int64_t number, std::span<const std::int64_t> units, const Accept& accept) {
  std::vector<std::int64_t> tried;
  for (const std::int64_t unit : units) {
    const std::int64_t excess = (number % unit + unit) % unit;
    if (excess == 0) return;
    std::array sides{number - excess, number - excess + unit};
    if (2 * excess > unit) std::swap(sides[0], sides[1]);
    for (const std::int64_t side : sides) {
      if (std::ranges::count(tried, side) != 0) continue;
      if (accept(side)) return;
      tried.push_back(side);
    }
  }
}

/// Moves the line, and if `with_later`, also those that follow it.
void move_line(std::vector<TimedLine>& lines, std::size_t index, Micros to, bool with_later) {
  const Moment from = lines[index].at;
  for (std::size_t other = index; other < (with_later ? lines.size() : index + 1); ++other) {
    const Moment& at = lines[other].at;
    if (at.anchor == from.anchor && at.offset >= from.offset)
      shift_input(lines[other], to - from.offset);
  }
}

void round_start(Smallest& smallest, std::size_t index) {
  const bool is_last = index + 1 == smallest.test().lines.size();
  round_off(smallest.test().lines[index].at.offset.count(), kTimeUnits, [&](std::int64_t time) {
    const auto move = [&](bool with_later) {
      return smallest.edit(
          [&](ScriptTest& test) { move_line(test.lines, index, Micros{time}, with_later); });
    };
    return move(true) || (!is_last && move(false));
  });
}

void round_duration(Smallest& smallest, std::size_t index) {
  const TimedLine& line = smallest.test().lines[index];
  const bool is_tap = tap_length(line).has_value();
  if (!is_tap && input_of(line) == nullptr) return;
  const std::int64_t duration = (is_tap ? *tap_length(line) : input_of(line)->duration).count();
  const std::int64_t plainest = is_tap ? 50'000 : 0;
  // That longer taps pass says nothing of shorter ones.
  const std::int64_t shortest = smallest.allowed() == Edits::all ? 1 : std::min(duration, plainest);
  const auto last = [&](std::int64_t time) {
    ScriptTest candidate = smallest.test();
    TimedLine& changed = candidate.lines[index];
    if (!is_tap) {
      input_of(changed)->duration = Micros{time};
      return smallest.offer(std::move(candidate));
    }
    set_tap_length(changed, Micros{time});
    return time >= shortest && tap_length(changed) == Micros{time} &&
           smallest.offer(std::move(candidate));
  };
  if (duration == plainest || duration == 0 || last(plainest)) return;
  round_off(duration, kTimeUnits, last);
}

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
    if (tap_length(line).value_or(least) >= least) continue;
    set_tap_length(line, least);
    changed |= tap_length(line) == least;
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

void drop_inputs(Smallest& smallest) {
  drop_controls(smallest);
  drop_lines(smallest);
  drop_unused_waits(smallest);
}

void drop_taps(Smallest& smallest) {
  for (std::size_t index = 0; index < smallest.test().lines.size(); ++index) {
    if (press_of(smallest.test().lines[index]) == nullptr) continue;
    trim_taps(smallest, index);
    drop_characters(smallest, index);
  }
}

void join_moves(Smallest& smallest) {
  for (std::size_t index = 0; index < smallest.test().lines.size();) {
    const std::optional<std::size_t> next = next_move(smallest.test().lines, index);
    if (!next || !smallest.edit([&](ScriptTest& test) { join(test.lines, index, *next); })) ++index;
  }
}

void cut_after_failure(Smallest& smallest, Trials& trials) {
  const ScriptTest& whole = smallest.test();
  if (smallest.failure().kind() != FindingKind::expectation || has_open_end(whole) ||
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
  // The press that opens a menu is part of the story.
  const bool keeps_start = cut_enters_contexts(smallest.test());
  const auto trim = [&](int divisor) {
    const Micros before = span();
    return (trim_end(smallest, before / divisor, unit) ||
            (!keeps_start && trim_start(smallest, before / divisor, unit))) &&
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
    if (length && !has_open_end(smallest.test())) {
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

void round_times(Smallest& smallest) {
  for (std::size_t index = 0; index < smallest.test().lines.size(); ++index) {
    if (is_wait(smallest.test().lines[index])) continue;
    round_start(smallest, index);
    round_duration(smallest, index);
  }
  if (const std::optional<Micros> length = smallest.test().settings.length) {
    round_off(length->count(), kTimeUnits, [&](std::int64_t time) {
      return time > length->count() &&
             smallest.edit([&](ScriptTest& test) { test.settings.length = Micros{time}; });
    });
  }
}

void round_amounts(Smallest& smallest) {
  for (std::size_t index = 0; index < smallest.test().lines.size(); ++index) {
    const InputStep* found = input_of(smallest.test().lines[index]);
    const InputStep step = found != nullptr ? *found : InputStep{};
    if (step.verb != InputVerb::move_to && step.verb != InputVerb::move_by) continue;
    for (int part = 0; part < step.control.count; ++part) {
      const auto set = [&](std::int64_t amount) {
        return smallest.edit(
            [&](ScriptTest& test) { input_of(test.lines[index])->amounts[part] = {amount}; });
      };
      const std::int64_t amount = step.amounts[part].millionths;
      if (amount == 0 || set(0)) continue;
      step.verb == InputVerb::move_to ? round_off(amount, kPositionUnits, set)
                                      : round_off(amount, kMovementUnits, set);
    }
  }
}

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
  if (!question || has_open_end(test)) return false;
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
    const bool stays = is_play(*line) || target_of(*line) == target_of(*press);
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

}  // namespace retap::inline analyses
