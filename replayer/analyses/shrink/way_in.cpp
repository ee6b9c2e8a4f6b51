#include "analyses/shrink/way_in.hpp"

#include <algorithm>
#include <array>

#include "analyses/trials/take_inputs.hpp"
#include "analyses/trials/test_edits.hpp"
#include "analyses/trials/unroll.hpp"

namespace retap::inline analyses {
namespace {

using namespace std::chrono_literals;

/// A longer start would drift from the play at any other rate.
constexpr Micros kLongestStart = 64s;
/// How much of the play just before the situation is tried with it.
constexpr std::array<Micros, 2> kLeadUps{0s, 2s};

/// The test with the take's start as its only lines, and the take's seed and settings.
std::optional<ScriptTest> with_start(ScriptTest test, Micros length) {
  test.lines = {{{}, PlayStep{test.settings.restore->take, {}, std::max(length, 1us)}}};
  test.settings.restore.reset();
  std::optional<ScriptTest> unrolled;
  unroll(test, [&](const ScriptTest& version) { return (unrolled = version).has_value(); },
         {.keeps_axes = true});
  return unrolled;
}

/// What is held at its end stays down.
std::vector<TimedLine> lead_up_to(const Restore& restore, Micros length) {
  if (length == 0s) return {};
  std::vector<TimedLine> lines =
      take_inputs({restore.take, restore.at - length, restore.at}, restore.at - length);
  std::erase_if(lines, [&](const TimedLine& line) { return line.at.offset == restore.at; });
  for (TimedLine& line : lines) {
    InputStep* step = input_of(line);
    if (step != nullptr && step->verb == InputVerb::tap && end_of(line) == restore.at)
      *step = {InputVerb::press, step->control};
  }
  return lines;
}

}  // namespace

bool find_way_in(Smallest& smallest) {
  const ScriptTest restored = smallest.test();
  if (!restored.settings.restore || restored.lines.empty() || counts_frames(restored) ||
      std::ranges::any_of(restored.lines, is_play) || std::ranges::any_of(restored.lines, is_wait))
    return false;
  const Restore& restore = *restored.settings.restore;
  const std::optional<AwaitedAnswer> question = question_of(smallest.claim());
  // Other presses of that control are judged too, and may rightly do nothing.
  const auto is_asked_about = [&](const TimedLine& line) {
    return question && is_press_line(line) && input_of(line) != nullptr &&
           input_of(line)->control == question->event.input();
  };

  std::optional<std::size_t> last_count;
  for (Micros length = 0s; length <= std::min(restore.at, kLongestStart);
       length = std::max<Micros>(2 * length, 1s)) {
    const std::optional<ScriptTest> start = with_start(restored, length);
    if (!start) return false;
    for (const Micros lead : kLeadUps) {
      // Whole seconds keep the input's place among the frames, and a pause lets the game come to
      // rest.
      const Micros cut = std::chrono::floor<std::chrono::seconds>(restore.at - lead - length -
                                                                  (length > 0s ? 1s : 0s));
      if (cut < 0s || (lead > 0s && start->lines.size() == last_count)) continue;
      ScriptTest candidate = *start;
      candidate.lines = lead_up_to(restore, lead);
      std::erase_if(candidate.lines, is_asked_about);
      candidate.lines.insert(candidate.lines.end(), restored.lines.begin(), restored.lines.end());
      cut_time(candidate, 0s, cut);
      const auto offer_after = [&](const std::vector<TimedLine>& lines) {
        ScriptTest whole = candidate;
        whole.lines.insert(whole.lines.begin(), lines.begin(), lines.end());
        return smallest.offer(std::move(whole));
      };
      std::vector<TimedLine> others = start->lines;
      const bool has_own = std::erase_if(others, is_asked_about) > 0;
      if (offer_after(others) || (has_own && offer_after(start->lines))) return true;
    }
    last_count = start->lines.size();
  }
  return false;
}

}  // namespace retap::inline analyses
