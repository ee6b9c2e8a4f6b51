#include "sdl/picture_latency.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "games/run_game.hpp"
#include "run/edited_feed.hpp"
#include "sdl/screen_settings.hpp"

namespace retap {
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
  Run run(spec, *input.feed, [&](const TraceFrame& frame) {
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

}  // namespace retap
