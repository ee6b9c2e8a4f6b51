#include <algorithm>
#include <span>

#include "inputs/timeline.hpp"
#include "shrink/passes.hpp"

namespace retap {
namespace {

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
    Moment& at = lines[other].at;
    if (at.anchor == from.anchor && at.offset >= from.offset) at.offset += to - from.offset;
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
  const InputStep step = *input_of(smallest.test().lines[index]);
  const bool is_tap = step.verb == InputVerb::tap;
  const std::int64_t plainest = is_tap ? 50'000 : 0;
  // That longer taps pass says nothing of shorter ones.
  const std::int64_t shortest =
      smallest.allowed() == Edits::all ? 1 : std::min(step.duration.count(), plainest);
  const auto last = [&](std::int64_t time) {
    return (time >= shortest || !is_tap) && smallest.edit([&](ScriptTest& test) {
      input_of(test.lines[index])->duration = Micros{time};
    });
  };
  if (step.duration.count() == plainest || step.duration == Micros{0} || last(plainest)) return;
  round_off(step.duration.count(), kTimeUnits, last);
}

}  // namespace

void round_times(Smallest& smallest) {
  for (std::size_t index = 0; index < smallest.test().lines.size(); ++index) {
    if (is_wait(smallest.test().lines[index])) continue;
    round_start(smallest, index);
    if (input_of(smallest.test().lines[index]) != nullptr) round_duration(smallest, index);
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

}  // namespace retap
