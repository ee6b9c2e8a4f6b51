#include "sdl/picture_latency.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "run/edited_feed.hpp"
#include "sdl/screen_settings.hpp"

namespace retap {
namespace {

/// A press that has changed no picture by then has no answer.
constexpr Micros kLongestLatency = std::chrono::seconds{2};

struct HeldControl {
  TraceEvent press;
  ControlRef control;
  Micros release = kNever;
};

std::vector<HeldControl> find_presses(const std::vector<TraceEvent>& inputs) {
  std::vector<HeldControl> presses;
  std::map<std::string, std::size_t> by_release;
  for (const TraceEvent& event : inputs) {
    if (const auto held = by_release.extract(event.name)) {
      presses[held.mapped()].release = event.time;
    } else if (const std::optional<ControlRef> control = parse_control(event.name)) {
      by_release[event.name + ".up"] = presses.size();
      presses.push_back({event, *control});
    }
  }
  return presses;
}

std::optional<Value> new_hash(const TraceFrame& frame) {
  const auto found = std::ranges::find(frame.values, kScreenHash, &TraceValue::name);
  return found != frame.values.end() ? std::optional(found->value) : std::nullopt;
}

/// Ends a run that has shown all that is wanted of it.
struct SeenEnough {};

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
  run(spec, *whole.feed, [&](const TraceFrame& frame) {
    if (whole.follow) whole.follow(frame);
    hashes_.resize(frame.index);
    hashes_.push_back(new_hash(frame));
    for (const TraceEvent& event : frame.events) {
      last_id = std::max(last_id, static_cast<std::int64_t>(event.id));
      if (event.stage == "input") inputs.push_back(event);
    }
  });

  spec.options.artifacts.clear();
  const std::vector<HeldControl> presses = find_presses(inputs);
  for (const HeldControl& held : presses) {
    progress("replaying without each press", &held - presses.data(), std::ssize(presses));
    if (wanted && !wanted(held.press)) continue;
    FreshInput input = make_input();
    input.feed = std::make_shared<EditedFeed>(
        input.feed, without_press(held.control, held.press.time, held.release));
    const std::optional<std::int64_t> frame =
        first_other_picture(spec, input, held.press.time + kLongestLatency);
    if (!frame) continue;
    if (*frame < held.press.frame) fail_as_unsteady(*frame);
    changes_.emplace(*frame, TraceEvent{.id = EventId{++last_id},
                                        .cause = held.press.id,
                                        .frame = *frame,
                                        .stage = std::string(kScreenStage),
                                        .name = std::string(kScreenChange)});
  }
}

bool ScreenChanges::differs(const TraceFrame& frame) const {
  return frame.index < std::ssize(hashes_) && new_hash(frame) != hashes_[frame.index];
}

std::optional<std::int64_t> ScreenChanges::first_other_picture(const RunSpec& spec,
                                                               const FreshInput& input,
                                                               Micros until) const {
  std::optional<std::int64_t> found;
  try {
    run(spec, *input.feed, [&](const TraceFrame& frame) {
      if (input.follow) input.follow(frame);
      if (frame.time <= until && differs(frame)) found = frame.index;
      if (found || frame.time > until) throw SeenEnough{};
    });
  } catch (const SeenEnough&) {
    return found;
  }
  return std::nullopt;
}

TraceFrame ScreenChanges::added_to(TraceFrame frame) const {
  if (differs(frame)) fail_as_unsteady(frame.index);
  for (auto [change, end] = changes_.equal_range(frame.index); change != end; ++change) {
    frame.events.emplace_back(change->second).time = frame.time;
  }
  return frame;
}

}  // namespace retap
