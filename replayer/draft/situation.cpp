#include "draft/situation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "draft/marks.hpp"
#include "inputs/unroll.hpp"
#include "outcomes/story.hpp"
#include "suite/test_player.hpp"
#include "trace/event_kinds.hpp"

namespace retap {
namespace {

/// More than this is easier to read as one `play` line.
constexpr std::size_t kReadableLines = 40;
/// How long before the moment itself the events must be those of the whole take.
constexpr Micros kLeadIn{1'000'000};

/// The outcomes from `time` on, but for those of every frame; then the values that change.
std::vector<std::string> events_from(const ScriptTest& test, Micros time, const GameOptions& game) {
  const Outcomes run = outcomes_of(test, 0, game);
  std::map<std::string, std::size_t> counts;
  for (const PlayedEvent& event : run.events) ++counts[event.full_name()];
  std::vector<std::string> names;
  for (const PlayedEvent& event : run.events) {
    if (event.time < time || is_from_device(event)) continue;
    if (!run.is_every_frame(counts[event.full_name()])) names.push_back(event.full_name());
  }
  for (const auto& [name, changes] : run.values) {
    if (changes.size() > 1 && run.frames[changes.back().frame].time >= time) names.push_back(name);
  }
  return names;
}

}  // namespace

Outcomes outcomes_of(const ScriptTest& test, std::size_t run, const GameOptions& game) {
  const TestOptions options{.game = game};
  TestPlayer player(test, options);
  Outcomes outcomes = gather_outcomes(
      [&](const FrameObserver& observer) { return player.play(run, {}, observer); });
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
  const std::vector<std::string> wanted = events_from(whole, lead_in, request.game);

  // A whole second keeps the frames of most rates where they were.
  take.from = std::chrono::floor<std::chrono::seconds>(std::max(Micros{0}, around - before));
  ScriptTest alone = whole;
  alone.lines[0].step = take;
  const auto is_faithful = [&](const ScriptTest& test) {
    return events_from(test, lead_in - take.from, request.game) == wanted;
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
  const bool helps = whole.settings.game.kind != GameKind::none && has_checkpoint(take);
  return helps && events_from(restored, lead_in, request.game) == wanted ? restored : whole;
}

}  // namespace retap
