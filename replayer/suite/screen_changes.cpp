#include "suite/screen_changes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "feeds/edited_feed.hpp"
#include "games/run_game.hpp"
#include "games/screen.hpp"
#include "script/script_feed.hpp"

namespace retap::inline suite {
namespace {

/// A press that has changed no picture by then has no answer.
constexpr Micros kLongestLatency = std::chrono::seconds{2};

struct HeldControl {
  TraceEvent press;
  Micros release = kNever;
};

std::vector<HeldControl> find_presses(const std::vector<TraceEvent>& inputs) {
  std::vector<HeldControl> presses;
  std::map<std::string, std::size_t> held;
  for (const TraceEvent& event : inputs) {
    const std::string control = control_name(event.type.control);
    if (is_press(event)) {
      held[control] = presses.size();
      presses.push_back({event});
    } else if (const auto press = held.extract(control)) {
      presses[press.mapped()].release = event.time;
    }
  }
  return presses;
}

std::optional<Value> new_hash(const TraceFrame& frame) {
  const auto found = std::ranges::find(frame.values, kScreenHash, &TraceValue::name);
  return found != frame.values.end() ? std::optional(found->value) : std::nullopt;
}

[[noreturn]] void fail_as_unsteady(std::int64_t frame) {
  throw RunFailure(
      fmt::format("the game is not deterministic, so its pictures cannot show latency: frame {} "
                  "differs between two runs with the same input",
                  frame));
}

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

ScreenChanges::ScreenChanges(RunSpec spec, const MakeInput& make_input, const PressChoice& wanted,
                             const ReportProgress& progress) {
  spec.options.watch_samples = nullptr;
  spec.options.count_failures = nullptr;
  spec.setup.live = false;
  spec.options.pictures.clear();
  std::vector<TraceEvent> inputs;
  std::int64_t last_id = 0;
  const FreshInput whole = make_input();
  run_game(spec, *whole.feed, [&](const TraceFrame& frame) {
    if (whole.follow) whole.follow(frame);
    hashes_.resize(frame.index);
    hashes_.push_back(new_hash(frame));
    for (const TraceEvent& event : frame.events) {
      last_id = std::max(last_id, static_cast<std::int64_t>(event.id));
      if (event.type.stage == EventStage::input) inputs.push_back(event);
    }
  });

  spec.options.artifacts.clear();
  const std::vector<HeldControl> presses = find_presses(inputs);
  for (const HeldControl& held : presses) {
    progress("replaying without each press", &held - presses.data(), std::ssize(presses));
    if (wanted && !wanted(held.press)) continue;
    FreshInput input = make_input();
    input.feed = std::make_shared<EditedFeed>(
        input.feed, without_press(held.press.type.control, held.press.time, held.release));
    const std::optional<std::int64_t> frame = first_other_picture(spec, input, held.press.time);
    if (!frame) continue;
    if (*frame < held.press.frame) fail_as_unsteady(*frame);
    changes_.emplace(*frame, TraceEvent{.id = EventId{++last_id},
                                        .cause = held.press.id,
                                        .frame = *frame,
                                        .stage = "screen",
                                        .name = "change"});
  }
}

bool ScreenChanges::differs(const TraceFrame& frame) const {
  return frame.index < std::ssize(hashes_) && new_hash(frame) != hashes_[frame.index];
}

std::optional<std::int64_t> ScreenChanges::first_other_picture(const RunSpec& spec,
                                                               const FreshInput& input,
                                                               Micros press) const {
  const Micros until = press + kLongestLatency;
  std::optional<std::int64_t> found;
  SteppedRun run(spec, *input.feed, [&](const TraceFrame& frame) {
    if (input.follow) input.follow(frame);
    if (!found && frame.time <= until && differs(frame)) found = frame.index;
  });
  for (Micros next = press; !found && next <= until && run.advance_to(next);)
    next = run.time() + Micros{1};
  return found;
}

TraceFrame ScreenChanges::added_to(TraceFrame frame) const {
  if (differs(frame)) fail_as_unsteady(frame.index);
  for (auto [change, end] = changes_.equal_range(frame.index); change != end; ++change) {
    frame.events.emplace_back(change->second).time = frame.time;
  }
  return frame;
}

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

}  // namespace retap::inline suite
