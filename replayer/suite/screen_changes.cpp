#include "suite/screen_changes.hpp"

#include <algorithm>

#include "script/script_feed.hpp"

namespace retap {
namespace {

/// For each expectation that names `screen:change`, the presses that it names too.
std::vector<std::vector<EventPattern>> presses_asked_about(const ScriptTest& test) {
  const EventPattern change{std::string(kScreenStage), std::string(kScreenChange)};
  std::vector<std::vector<EventPattern>> asked;
  for (const Expectation& expectation : test.expectations) {
    std::vector<EventPattern> events = mentions_of(expectation.claim).events;
    if (std::ranges::count(events, change) == 0) continue;
    std::erase_if(events, [](const EventPattern& event) { return event.stage != "input"; });
    asked.push_back(std::move(events));
  }
  return asked;
}

}  // namespace

std::optional<ScreenChanges> find_screen_changes(const ScriptTest& test, const RunSpec& spec) {
  if (spec.game.kind != GameKind::sdl) return std::nullopt;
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

}  // namespace retap
