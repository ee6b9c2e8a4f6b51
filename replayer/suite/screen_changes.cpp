#include "suite/screen_changes.hpp"

#include <algorithm>

#include "script/script_feed.hpp"

namespace retap {
namespace {

/// For each expectation that names `screen:change`, the presses that it names too.
std::vector<std::vector<EventPattern>> presses_asked_about(const ScriptTest& test) {
  const EventPattern change{"screen", "change"};
  std::vector<std::vector<EventPattern>> asked;
  for (const Expectation& expectation : test.expectations) {
    std::vector<EventPattern> events = mentions_of(expectation.claim).events;
    if (std::ranges::count(events, change) == 0) continue;
    std::erase_if(events,
                  [](const EventPattern& event) { return event.type.stage != EventStage::input; });
    asked.push_back(std::move(events));
  }
  return asked;
}

}  // namespace

std::optional<ScreenChanges> find_screen_changes(const ScriptTest& test, const RunSpec& spec) {
  if (!spec.game.kind->has_pictures) return std::nullopt;
  const std::vector<std::vector<EventPattern>> asked = presses_asked_about(test);
  if (asked.empty()) return std::nullopt;

  const auto make_input = [&] {
    const auto waits = std::make_shared<Waits>(test);
    return FreshInput{std::make_shared<ScriptFeed>(test, spec, *waits, [](const std::string&) {}),
                      [waits](const TraceFrame& frame) { waits->add(frame); }};
  };
  const auto wanted = [&](const TraceEvent& press) {
    const auto names_it = [&](const EventPattern& event) { return event.matches(press); };
    return std::ranges::any_of(asked, [&](const std::vector<EventPattern>& presses) {
      return presses.empty() || std::ranges::any_of(presses, names_it);
    });
  };
  return ScreenChanges(spec, make_input, wanted);
}

RunSummary run_for_latency(const Replay& replay, const FrameObserver& observer,
                           const ReportProgress& progress) {
  if (!replay.spec.game.kind->has_pictures) return run_replay(replay, observer);
  Playback quiet = replay.playback;
  quiet.open.warn = nullptr;
  const ScreenChanges changes(
      replay.spec, [&] { return FreshInput{play(quiet, replay.spec)}; }, {}, progress);
  return run_replay(replay, [&](const TraceFrame& frame) { observer(changes.added_to(frame)); });
}

}  // namespace retap
