#include "draft/situation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "draft/marks.hpp"
#include "inputs/unroll.hpp"
#include "outcomes/outcomes.hpp"
#include "suite/test_player.hpp"
#include "trace/event.hpp"

namespace retap {
namespace {

/// More than this is easier to read as one `play` line.
constexpr std::size_t kReadableLines = 40;
/// How long before the moment itself the events must be those of the whole take.
constexpr Micros kLeadIn{1'000'000};

/// What a run does from some time on.
struct Course {
  std::vector<std::string> events;  ///< but for those of every frame
  std::vector<std::string> changing_values;

  [[nodiscard]] bool recreates(const Course& wanted) const {
    return events == wanted.events &&
           std::ranges::includes(changing_values, wanted.changing_values);
  }
};

Course course_from(const ScriptTest& test, Micros time, const GameOptions& game) {
  const StoredRun run = outcomes_of(test, 0, game);
  Course course;
  run.play_again([&](const TraceFrame& frame) {
    for (const TraceEvent& event : frame.events) {
      if (frame.loading || event.time < time || is_from_device(event)) continue;
      if (!run.is_in_most_frames(event)) course.events.push_back(event.full_name());
    }
  });
  for (const auto& [name, stats] : run.values) {
    if (stats.changes > 1 && stats.last_change.time >= time) course.changing_values.push_back(name);
  }
  return course;
}

}  // namespace

StoredRun outcomes_of(const ScriptTest& test, std::size_t run, const GameOptions& game) {
  const TestOptions options{.game = game};
  TestPlayer player(test, options);
  StoredRun outcomes([&](const FrameObserver& observer) { return player.play(run, {}, observer); });
  if (!outcomes.failure.empty()) throw RunFailure(outcomes.failure);
  return outcomes;
}

ScriptTest recreate_situation(const DraftRequest& request, const ReportProgress& progress) {
  PlayStep take = request.take;
  ScriptTest whole{std::filesystem::path(take.path).filename(), request.settings, {{{}, take}}};
  if (!request.excerpt) return whole;

  const auto [around, before, after] = *request.excerpt;
  whole.name += " around " + format_clock(around);
  take.to = around + after;
  whole.lines[0].step = take;
  progress("playing the take", 0, 0);
  const Micros lead_in = std::max(Micros{0}, around - std::min(before, kLeadIn));
  const Course wanted = course_from(whole, lead_in, request.game);

  // A whole second keeps the frames of most rates where they were.
  take.from = std::chrono::floor<std::chrono::seconds>(std::max(Micros{0}, around - before));
  ScriptTest alone = whole;
  alone.lines[0].step = take;
  const auto is_faithful = [&](const ScriptTest& test) {
    return course_from(test, lead_in - take.from, request.game).recreates(wanted);
  };
  if (is_faithful(alone)) {
    unroll(ScriptTest(alone), [&](const ScriptTest& unrolled) {
      const bool readable = unrolled.lines.size() <= kReadableLines &&
                            unrolled.settings.rates == alone.settings.rates &&
                            is_faithful(unrolled);
      if (readable) alone = unrolled;
      return readable;
    });
    return alone;
  }

  ScriptTest restored = whole;
  restored.settings.restore = Restore{take.path, take.from};
  restored.lines = {{{take.from}, take}};
  const bool helps = whole.settings.game.exists() && has_checkpoint(take);
  return helps && course_from(restored, lead_in, request.game).recreates(wanted) ? restored : whole;
}

}  // namespace retap
