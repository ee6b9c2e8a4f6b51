#include <algorithm>
#include <map>

#include "inputs/timeline.hpp"
#include "shrink/passes.hpp"
#include "trials/reduce.hpp"

namespace retap {
namespace {

/// Empty for a line that moves no control.
std::string control_of(const TimedLine& line) {
  const InputStep* step = input_of(line);
  return step != nullptr && step->verb <= InputVerb::move_by ? control_name(step->control) : "";
}

/// Those with the most lines go first, which makes the later runs cheap.
void drop_controls(Smallest& smallest) {
  std::map<std::string, std::int64_t> lines;
  for (const TimedLine& line : smallest.test().lines) ++lines[control_of(line)];
  std::vector<std::pair<std::string, std::int64_t>> controls(lines.begin(), lines.end());
  std::ranges::stable_sort(controls, std::greater{},
                           [](const auto& entry) { return entry.second; });
  for (const auto& control : controls) {
    if (control.first.empty() || control.second == 1) continue;
    smallest.edit([&](ScriptTest& test) {
      std::erase_if(test.lines,
                    [&](const TimedLine& line) { return control_of(line) == control.first; });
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

}  // namespace

void drop_inputs(Smallest& smallest) {
  drop_controls(smallest);
  drop_lines(smallest);
  drop_unused_waits(smallest);
}

void join_moves(Smallest& smallest) {
  for (std::size_t index = 0; index < smallest.test().lines.size();) {
    const std::optional<std::size_t> next = next_move(smallest.test().lines, index);
    if (!next || !smallest.edit([&](ScriptTest& test) { join(test.lines, index, *next); })) ++index;
  }
}

}  // namespace retap
