#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "analyses/latency/latency_report.hpp"
#include "base/json.hpp"
#include "script/script.hpp"
#include "trace/format.hpp"
#include "viewer/curves.hpp"
#include "viewer/page.hpp"
#include "viewer/pages.hpp"

namespace retap::inline viewer {
namespace {

constexpr std::size_t kMostPhasesShown = 4;
constexpr std::size_t kMostStagesShown = 40;
constexpr std::size_t kLongestStageName = 200;

template <typename Amount, typename Number>
Json spread_json(const Spread<Amount>& spread, Number number) {
  return Json::array({number(spread.median), number(spread.p95), number(spread.worst)});
}

struct SlowStage {
  std::string event;
  std::int64_t frames = 0;
};

/// Of the stages that add frames, the one that adds the fewest: a single frame is likely a mistake,
/// where many are a wind-up.
std::optional<SlowStage> slow_stage(std::span<const PressTable> tables) {
  std::optional<SlowStage> slow;
  for (const PressTable& table : tables) {
    for (const std::string& event : table.events) {
      const std::int64_t frames = table.frames_added(event);
      if (frames > 0 && (!slow || frames < slow->frames)) slow = {event, frames};
    }
  }
  return slow;
}

std::string adds_words(const SlowStage& slow) {
  return (slow.frames == 1 ? "adds " : "adds up to ") + frames_words(slow.frames);
}

std::string badge_of(const PressTable& table) {
  if (table.events.empty()) return "no event";
  if (const auto slow = slow_stage({&table, 1})) return adds_words(*slow);
  const std::int64_t unanswered = table.most_unanswered();
  return unanswered > 0 ? fmt::format("{} unanswered", unanswered) : "answered";
}

Tone tone_of(const PressTable& table) {
  if (table.events.empty()) return Tone::plain;
  return slow_stage({&table, 1}) || table.most_unanswered() > 0 ? Tone::doubtful : Tone::good;
}

Page headed_page(const std::vector<PressTable>& tables) {
  if (tables.empty()) return {"latency", "There is no press to measure", Tone::plain};
  if (const auto slow = slow_stage(tables)) {
    return {"latency", slow->event + ' ' + adds_words(*slow), Tone::doubtful};
  }
  const PressTable& first = tables.front();
  if (first.events.empty()) return {"latency", "No press led to an event", Tone::plain};
  if (first.most_unanswered() == 0) return {"latency", "No stage adds a frame", Tone::good};
  return {"latency",
          fmt::format("No stage adds a frame, but {} got no answer {}", first.press,
                      counted(first.most_unanswered(), "time")),
          Tone::doubtful};
}

/// Makes each control's entry, and a scene for each of the first few phases that they point into.
class LatencyEntries {
 public:
  LatencyEntries(Page& page, const Replay& replay, const std::vector<RateLatency>& rates)
      : page_(page), replay_(replay), rates_(rates) {}

  Entry entry(const PressTable& table) {
    Json stages = Json::array();
    // The last stage is where the entry opens, so its phases get their scenes first.
    Json opening = table.events.empty() ? Json() : worst_spot(table, table.last_stage());
    Json presses = Json::array();
    for (std::size_t rate = 0; rate < table.columns.size(); ++rate) {
      presses.push_back(presses_json(table.columns[rate], rate));
    }
    for (const std::string& event : table.events) {
      if (stages.items()->size() < kMostStagesShown) stages.push_back(stage_json(table, event));
    }
    if (opening.is_null()) opening = presses.items()->front().at("spot");
    std::vector<std::string> notes = table.notes();
    if (table.events.size() > kMostStagesShown) {
      notes.push_back(fmt::format("only the first {} of {} stages are listed", kMostStagesShown,
                                  table.events.size()));
    }
    return {.name = table.press,
            .badge = badge_of(table),
            .tone = tone_of(table),
            .latency = {{"presses", std::move(presses)},
                        {"stages", std::move(stages)},
                        {"notes", notes},
                        {"spot", opening.is_null() ? Page::whole(scene_of(0, true).value_or(0))
                                                   : opening}}};
  }

  /// Empty if the page has no room for that phase.
  std::optional<std::size_t> scene_of(int phase, bool may_add) {
    if (const auto known = scenes_.find(phase); known != scenes_.end()) return known->second;
    if (!may_add) return std::nullopt;
    if (scenes_.size() == kMostPhasesShown) return std::nullopt;
    std::vector<ShownRun> runs;
    for (const RateLatency& rate : rates_) {
      if (runs.size() == kMostRunsInScene) break;
      Replay replay = replay_;
      replay.spec.rate = rate.rate;
      replay.spec.phase = {phase % rate.phases, rate.phases};
      runs.push_back({format_case({rate.rate, replay.spec.phase}),
                      {PlayTake{replay, true}, replay.spec.options}});
    }
    return scenes_[phase] = page_.add_scene(std::move(runs));
  }

 private:
  Json spot(std::size_t rate, const PressPlace& press, bool may_add_scene) {
    const auto scene =
        rate < kMostRunsInScene ? scene_of(press.phase, may_add_scene) : std::nullopt;
    return scene ? page_.mark({*scene, rate, press.time, press.id}) : Json();
  }

  Json worst_spot(const PressTable& table, const std::string& event) {
    const StageDelay* worst = nullptr;
    std::size_t worst_rate = 0;
    for (std::size_t rate = 0; rate < table.columns.size(); ++rate) {
      for (const StageDelay& delay : table.columns[rate].delays(event)) {
        if (worst != nullptr && delay.time <= worst->time) continue;
        worst = &delay;
        worst_rate = rate;
      }
    }
    return spot(worst_rate, worst->press, true);
  }

  Json presses_json(const PressColumn& column, std::size_t rate) {
    const PressLatency& control = column.control;
    return {
        {"rate", column.rate},
        {"count", control.presses},
        {"unanswered", control.unanswered},
        {"drops", control.drops},
        {"spot", control.first_unanswered ? spot(rate, *control.first_unanswered, true) : Json()}};
  }

  Json cell_json(const std::vector<StageDelay>& delays, std::size_t rate, Micros longest) {
    if (delays.empty()) return nullptr;
    const DelaySummary summary = summarise(delays);
    const Histogram histogram = make_histogram(delays, longest);
    Json worst = spot(rate, std::ranges::max(delays, {}, &StageDelay::time).press, true);
    std::vector<Json> examples(histogram.counts.size());
    for (const StageDelay& delay : delays) {
      Json& example = examples[histogram.bar_of(delay.time)];
      if (example.is_null()) example = spot(rate, delay.press, false);
    }
    return {{"time", spread_json(summary.time, [](Micros time) { return time.count(); })},
            {"frames", spread_json(summary.frames, std::identity{})},
            {"framesAdded", summary.frames_added},
            {"worst", std::move(worst)},
            {"width", histogram.width.count()},
            {"counts", histogram.counts},
            {"examples", examples}};
  }

  Json stage_json(const PressTable& table, const std::string& event) {
    Json cells = Json::array();
    for (const PressColumn& column : table.columns) {
      cells.push_back(cell_json(column.delays(event), cells.items()->size(), table.longest(event)));
    }
    return {{"event", shortened(event, kLongestStageName)},
            {"isLast", event == table.last_stage()},
            {"cells", std::move(cells)}};
  }

  Page& page_;
  const Replay& replay_;
  const std::vector<RateLatency>& rates_;
  std::map<int, std::size_t> scenes_;  ///< by phase
};

}  // namespace

std::string format_latency_page(const Replay& replay, const std::vector<RateLatency>& rates,
                                const ReportProgress& progress) {
  std::vector<PressTable> tables = tables_by_press(rates);
  std::ranges::stable_sort(tables, std::greater{},
                           [](const PressTable& table) { return tone_of(table); });
  Page page = headed_page(tables);
  describe_replay(page, replay);
  const int phases = most_phases(rates);
  if (phases > 1) page.fact("phases", fmt::format("{}, and a press counts in each", phases));

  LatencyEntries entries(page, replay, rates);
  for (const PressTable& table : tables) page.add(entries.entry(table));
  if (tables.empty()) entries.scene_of(0, true);
  if (phases > int{kMostPhasesShown}) {
    page.note(fmt::format("The figures pool all {} phases; at most {} have a timeline.", phases,
                          kMostPhasesShown));
  }
  if (rates.size() > kMostRunsInScene) {
    page.note(fmt::format("The timeline has the first {} rates only.", kMostRunsInScene));
  }
  return page.render(progress);
}

}  // namespace retap::inline viewer
