#include "sdl/picture_latency.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "sdl/screen_settings.hpp"

namespace retap {
namespace {

/// A press that has changed no picture by then has no answer.
constexpr Micros kLongestLatency = std::chrono::seconds{2};

struct HeldControl {
  TraceEvent press;
  ControlRef control;
  Micros release = kNever;

  [[nodiscard]] bool is_made_by(const Sample& sample) const {
    const bool merged =
        sample.device.kind == DeviceKind::key || sample.device.kind == DeviceKind::mouse;
    const Micros time = sample.device_time();
    return sample.control != Control::none &&
           std::ranges::count(control.parts, sample.control) > 0 &&
           (merged || sample.device == control.device) && time >= press.time &&
           (time < release || (time == press.time && sample.value != Fixed{}));
  }
};

/// Another feed, less one press.
class FeedWithout final : public Feed {
 public:
  FeedWithout(std::unique_ptr<Feed> whole, const HeldControl& held)
      : whole_(std::move(whole)), held_(&held) {}

  const Cue* peek() override {
    const Cue* cue = whole_->peek();
    for (; cue != nullptr && held_->is_made_by(cue->sample); cue = whole_->peek()) whole_->pop();
    return cue;
  }
  void pop() override { whole_->pop(); }
  bool waiting() override { return whole_->waiting(); }
  std::optional<Micros> next_frame_mark() override { return whole_->next_frame_mark(); }
  Micros default_end() override { return whole_->default_end(); }
  void on_start(const Bindings& bindings) override { whole_->on_start(bindings); }
  void on_sync(std::string_view name, Micros time) override { whole_->on_sync(name, time); }
  void on_frame(const TraceFrame& frame) override { whole_->on_frame(frame); }

 private:
  std::unique_ptr<Feed> whole_;
  const HeldControl* held_;
};

std::vector<HeldControl> find_presses(const std::vector<TraceFrame>& frames) {
  std::vector<HeldControl> presses;
  std::map<std::string, std::size_t> by_release;
  for (const TraceFrame& frame : frames) {
    for (const TraceEvent& event : frame.events) {
      if (event.stage != "input") continue;
      if (const std::optional<ControlRef> control = parse_control(event.name)) {
        by_release[event.name + ".up"] = presses.size();
        presses.push_back({event, *control});
      } else if (const auto held = by_release.extract(event.name)) {
        presses[held.mapped()].release = event.time;
      }
    }
  }
  return presses;
}

/// Empty if the picture is that of the frame before.
std::optional<Value> new_hash(const TraceFrame& frame) {
  const auto found = std::ranges::find(frame.values, kScreenHash, &TraceValue::name);
  return found != frame.values.end() ? std::optional(found->value) : std::nullopt;
}

/// Ends a run that has shown all that is wanted of it.
struct SeenEnough {};

std::optional<std::int64_t> first_other_picture(const RunSpec& spec, Feed& feed,
                                                const std::vector<TraceFrame>& frames,
                                                Micros until) {
  std::optional<std::int64_t> found;
  try {
    run(spec, feed, [&](const TraceFrame& frame) {
      if (frame.index >= std::ssize(frames) || frame.time > until) throw SeenEnough{};
      if (new_hash(frame) == new_hash(frames[frame.index])) return;
      found = frame.index;
      throw SeenEnough{};
    });
  } catch (const SeenEnough&) {
    return found;
  }
  return std::nullopt;
}

}  // namespace

RunSummary run_finding_screen_changes(const RunSpec& spec, Feed& feed, const MakeFeed& make_feed,
                                      const FrameObserver& observer,
                                      const ReportProgress& progress) {
  std::vector<TraceFrame> frames;
  std::int64_t last_id = 0;
  RunSummary summary = run(spec, feed, [&](const TraceFrame& frame) {
    frames.push_back(frame);
    for (const TraceEvent& event : frame.events) {
      last_id = std::max(last_id, static_cast<std::int64_t>(event.id));
    }
  });

  RunSpec unseen = spec;
  unseen.options.artifacts.clear();
  unseen.options.pictures.reset();
  unseen.options.watch_samples = nullptr;
  const std::vector<HeldControl> presses = find_presses(frames);
  for (const HeldControl& held : presses) {
    progress("replaying without each press", &held - presses.data(), std::ssize(presses));
    FeedWithout without(make_feed(), held);
    const std::optional<std::int64_t> index =
        first_other_picture(unseen, without, frames, held.press.time + kLongestLatency);
    if (!index) continue;
    TraceFrame& frame = frames[*index];
    if (*index < held.press.frame) {
      throw RunFailure(fmt::format(
          "the game is not deterministic, so its pictures cannot show latency: frame {} ({}) "
          "differs between two runs with the same input",
          *index, format_time(frame.time)));
    }
    frame.events.push_back({.id = EventId{++last_id},
                            .cause = held.press.id,
                            .time = frame.time,
                            .frame = frame.index,
                            .stage = std::string(kScreenStage),
                            .name = std::string(kScreenChange)});
  }
  std::ranges::for_each(frames, observer);
  return summary;
}

}  // namespace retap
