#include <algorithm>

#include "inputs/timeline.hpp"
#include "inputs/unroll.hpp"
#include "shrink/passes.hpp"

namespace retap {
namespace {

using namespace std::chrono_literals;

/// A pause is left this long, so that a game has started and a reader sees two things happen.
constexpr Micros kShortestPause = 100ms;

/// How long the run goes on after its input. With less, a press would go unanswered merely
/// because the run ended.
Micros tail_of(const ScriptTest& test) {
  Delay limit;
  const Claim& claim = test.expectations.back().claim;
  if (const auto* each = std::get_if<EachClaim>(&claim)) limit = each->within;
  if (const auto* latency = std::get_if<LatencyClaim>(&claim)) limit = latency->limit;
  const Micros longest_frame = 50ms;
  return std::max(kRunTail, 2 * limit.amount * (limit.in_frames ? longest_frame : 1us));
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

bool trim_start(Smallest& smallest, Micros amount, Micros unit) {
  if (smallest.test().settings.restore || counts_frames(smallest.test())) return false;
  for (const Micros time : watched_times(smallest.test())) amount = std::min(amount, time - unit);
  amount = amount / unit * unit;
  return amount > 0s && smallest.edit([&](ScriptTest& test) {
    drop_before(test, amount);
    cut_time(test, 0s, amount);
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

void trim_ends(Smallest& smallest, Micros unit) {
  const auto span = [&] {
    return smallest.size().end - first_moment(smallest.test().settings).offset;
  };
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
  if (counts_frames(smallest.test()) || std::ranges::any_of(smallest.test().lines, plays_input)) {
    return;
  }
  for (const Micros unit : {Micros(1s), kShortestPause}) {
    const std::vector<Micros> times = busy_times(smallest.test());
    const std::optional<Micros> length = smallest.test().settings.length;
    if (length && !has_waits(smallest.test())) {
      const Micros start = times.back() + tail_of(smallest.test());
      cut_units(smallest, start, unit, (*length - start) / unit);
    }
    // From the back, so that a cut moves none of the times that are still to come.
    for (std::size_t next = times.size() - 1; next > 0; --next) {
      const Micros start = times[next - 1] + kShortestPause;
      cut_units(smallest, start, unit, (times[next] - start) / unit);
    }
  }
}

}  // namespace retap
