#include "run/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <optional>

#include "base/quoting.hpp"
#include "retap/bindings.hpp"
#include "retap/bindings_file.hpp"
#include "run/core_driver.hpp"
#include "run/feed.hpp"
#include "run/frame_builder.hpp"
#include "run/schedule.hpp"
#include "support/names.hpp"

namespace retap::inline run {
namespace {

/// One run, as the game pulls it along.
class RunLoop final : public RunSession {
 public:
  struct Parts {
    const RunSpec& spec;
    const Bindings& bindings;
    Game& game;
    Feed& feed;
    LiveFeed* live;  ///< the same feed, in a live game; else null
    const FrameObserver& observer;
  };

  RunLoop(const Parts& parts, const Input& core);

  /// Before the game runs: rebuilds the core as it was at the checkpoint, and loads the game.
  void restore(RestorePoint& point);

  /// After the game has run.
  RunSummary finish();

  std::optional<Frame> begin_frame() override;
  const FrameInput& input_until(Micros time) override;
  const FrameInput& step(std::int64_t number, Micros time) override;
  void end_frame(Micros time) override;
  EventId event(std::string_view name, EventId cause) override;
  EventId drop(std::string_view name, std::string_view reason, EventId cause) override;
  void value(std::string_view name, double number) override;
  void value(std::string_view name, std::string_view text) override;
  CommandResult command(const Command& command) override;
  bool output(const Output& output, EventId cause) override;
  void loading() override { loading_ = true; }
  void sync(std::string_view name) override;
  void capture(const Sample& sample) override;
  void bookmark(std::string_view note) override;

  bool ends_by(Micros time) override { return time >= driver_.end(parts_.feed).value_or(kNever); }
  [[nodiscard]] bool is_abandoned() const override {
    return parts_.spec.abandoned != nullptr && *parts_.spec.abandoned;
  }
  void count_picture() override { ++pictures_; }

 private:
  [[nodiscard]] const Frame& open_frame(std::string_view call) const;
  void refuse_endless_run();
  void reach(Micros time);
  void play(Micros time, CoreDriver::Stop stop);
  EventId report(TraceEvent event);
  void note_loading(const TraceFrame& frame);
  void offer_checkpoint(Micros time);
  std::optional<Micros> first_unplayed_press();

  Parts parts_;
  Schedule schedule_;
  GameInbox inbox_;
  CoreDriver driver_;
  FrameBuilder builder_;

  std::optional<Frame> frame_;  ///< the one that is open
  std::int64_t next_index_ = 0;
  Micros start_{};
  std::int64_t frames_skipped_ = 0;  ///< of the schedule, before the first
  Micros last_begin_{};
  std::optional<Micros> last_end_;  ///< of the frame before
  Micros reached_{-1};              ///< how far the input has been played
  Micros pulled_{};                 ///< how far the game has taken it
  std::int64_t pictures_ = 0;
  std::optional<Micros> loading_since_;
  std::optional<Micros> press_in_loading_;
  bool loading_ = false;
  bool synced_in_frame_ = false;
  bool over_ = false;
  RunSummary summary_;
};

using Stop = CoreDriver::Stop;

RunLoop::RunLoop(const Parts& parts, const Input& core)
    : parts_(parts),
      schedule_(parts.spec.rate, parts.spec.phase,
                [&feed = parts.feed] { return feed.next_frame_mark(); }),
      inbox_(parts.bindings),
      driver_(core, parts.spec.rate.sampler.value_or(parts.spec.sampler), parts.spec.length,
              !parts.spec.game.exists() ? nullptr : &inbox_),
      builder_(parts.bindings) {
  driver_.watch_samples(parts.spec.options.watch_samples);
}

void RunLoop::restore(RestorePoint& point) {
  const auto catch_up = [&](Micros time, Stop stop) {
    if (reached_ < point.checkpoint.pulled && point.checkpoint.pulled < time) {
      driver_.play_until(*point.history, point.checkpoint.pulled, Stop::step);
      inbox_.take_until(point.checkpoint.pulled, driver_.core());
    }
    driver_.play_until(*point.history, time, stop);
    driver_.drain_events([](const InputEvent& /*past*/) {});
    if (time <= point.checkpoint.pulled) inbox_.take_until(time, driver_.core());
    reached_ = time;
  };
  next_index_ = point.frames_lost;
  auto sync = point.syncs.begin();
  while (const std::optional<Micros> mark = point.history->next_frame_mark()) {
    catch_up(*mark, Stop::frame);
    for (; sync != point.syncs.end() && *sync <= *mark; ++sync) driver_.restart_filters();
    ++next_index_;
  }
  catch_up(point.time, Stop::after_frame);
  for (; point.history->peek() != nullptr; point.history->pop()) {
    if (const auto& placed = point.history->peek()->command) driver_.command(placed->command);
  }
  builder_.read_axes(driver_.core());
  builder_.finish(next_index_, point.time, true);
  builder_.clear();
  builder_.forget_values();

  last_end_ = start_ = point.time;
  pulled_ = point.checkpoint.pulled;
  if (!point.syncs.empty()) schedule_.restart(point.syncs.back());
  if (parts_.spec.game.exists() && !parts_.game.load(point.checkpoint.bytes)) {
    throw RunFailure(fmt::format("the game could not load the checkpoint at {} of {}",
                                 format_time(point.time), point.take));
  }
}

std::optional<Frame> RunLoop::begin_frame() {
  if (frame_) end_frame(frame_->time);
  if (over_) return std::nullopt;
  refuse_endless_run();
  const Micros time =
      last_end_ ? next_frame_time(schedule_, *parts_.spec.game.kind, last_begin_, *last_end_)
                : schedule_.next();
  // A restored run's schedule has just caught up with the checkpoint.
  if (summary_.frames == 0) frames_skipped_ = schedule_.frames_taken() - 1;
  last_begin_ = time;
  frame_ = Frame{next_index_++, time, time - last_end_.value_or(Micros{0})};
  return frame_;
}

void RunLoop::refuse_endless_run() {
  const Cue* cue = parts_.feed.peek();
  const Micros horizon = driver_.end(parts_.feed).value_or(cue ? cue->sample.time : reached_);
  if (std::max(summary_.frames, schedule_.frames_until(horizon)) >= kMaxFramesInRun) {
    throw Error(fmt::format("a run of {} at {} is past the limit of 100 million frames a run",
                            format_time(horizon), format_rate(parts_.spec.rate)));
  }
}

const Frame& RunLoop::open_frame(std::string_view call) const {
  if (!frame_) throw RunFailure(fmt::format("the game called {} outside a frame", call));
  return *frame_;
}

void RunLoop::reach(Micros time) {
  if (time <= reached_) return;
  if (time >= kNever) throw RunFailure("the game asked for a time that no run can reach");
  if (parts_.live != nullptr) parts_.live->wait_until(time);
  if (reached_ < frame_->time && frame_->time <= time) play(frame_->time, Stop::frame);
  if (reached_ < time) play(time, time < frame_->time ? Stop::step : Stop::after_frame);
}

void RunLoop::play(Micros time, Stop stop) {
  assert(time >= reached_ && "the input is never played backwards");
  driver_.play_until(parts_.feed, time, stop);
  reached_ = time;
  const bool has_game = parts_.spec.game.exists();
  // Without bindings the game has input code of its own, and no press is refused.
  const bool own_input = has_game && parts_.bindings.bindings.empty();
  driver_.drain_events([&](const InputEvent& event) {
    if (own_input && event.reason == DropReason::unbound) return;
    builder_.add_core_event(event);
    if (has_game) inbox_.add(event);
  });
  if (stop != Stop::step) builder_.read_axes(driver_.core());
}

const FrameInput& RunLoop::input_until(Micros time) {
  static_cast<void>(open_frame("for input"));
  reach(time);
  pulled_ = std::max(pulled_, time);
  return inbox_.take_until(time, driver_.core());
}

const FrameInput& RunLoop::step(std::int64_t number, Micros time) {
  builder_.set_step(number);
  return input_until(time);
}

void RunLoop::end_frame(Micros time) {
  const Frame frame = open_frame("end_frame");
  time = std::max({time, frame.time, reached_});
  reach(time);
  if (synced_in_frame_) inbox_.forget_actions(driver_.core());
  const bool uncompared = loading_ || synced_in_frame_;

  const TraceFrame& traced = builder_.finish(frame.index, time, uncompared);
  note_loading(traced);
  frame_.reset();
  last_end_ = time;
  ++summary_.frames;
  summary_.pace.overran |= time > frame.time;
  summary_.pace.times_hash = SplitMix64(summary_.pace.times_hash + time.count()).next();
  parts_.observer(traced);
  if (!uncompared) offer_checkpoint(time);
  parts_.feed.on_frame(traced);
  builder_.clear();
  if (std::exchange(synced_in_frame_, false)) builder_.forget_values();
  over_ = is_abandoned() || ends_by(time);
}

void RunLoop::note_loading(const TraceFrame& frame) {
  if (!loading_ || synced_in_frame_) loading_since_ = press_in_loading_ = std::nullopt;
  if (!loading_) return;
  const auto press = std::ranges::find_if(frame.events, is_press);
  if (loading_since_ && !press_in_loading_ && press != frame.events.end())
    press_in_loading_ = press->time;
  if (!loading_since_) loading_since_ = frame.time;
}

void RunLoop::offer_checkpoint(Micros time) {
  // An action on its way to the game is in neither the game's bytes nor the rebuilt core.
  if (parts_.live == nullptr || !parts_.live->wants_checkpoint(time) || inbox_.holds_actions() ||
      driver_.holds_events()) {
    return;
  }
  std::optional<std::string> bytes = parts_.game.save();
  parts_.live->on_checkpoint(
      bytes ? std::optional(Checkpoint{pulled_, std::move(*bytes)}) : std::nullopt, time);
}

EventId RunLoop::report(TraceEvent event) {
  const EventId id = event.id = driver_.core().next_event_id();
  if (event.cause < EventId::none || event.cause >= id) event.cause = EventId::none;
  builder_.add_game_event(std::move(event));
  return id;
}

EventId RunLoop::event(std::string_view name, EventId cause) {
  const std::size_t colon = name.find(':');
  if (colon == 0 || colon == std::string_view::npos) {
    throw RunFailure(
        fmt::format("the game reported the event {}, which needs a stage, as in \"state:jumping\"",
                    quote(name)));
  }
  return report({.cause = cause,
                 .stage = std::string(name.substr(0, colon)),
                 .name = std::string(name.substr(colon + 1))});
}

EventId RunLoop::drop(std::string_view name, std::string_view reason, EventId cause) {
  return report(
      {.cause = cause, .stage = "drop", .name = std::string(name), .detail = std::string(reason)});
}

void RunLoop::value(std::string_view name, double number) {
  if (std::isfinite(number)) {
    builder_.set_value(name, number + 0.0);  // the sum turns -0 into 0
  } else {
    // As text, since JSON has no such numbers and NaN never equals itself.
    value(name, std::isnan(number) ? "nan" : fmt::format("{}", number));
  }
}

void RunLoop::value(std::string_view name, std::string_view text) {
  builder_.set_value(name, std::string(text));
}

CommandResult RunLoop::command(const Command& command) {
  CommandResult result = driver_.command(command);
  if (parts_.live != nullptr && result.obeyed()) parts_.live->on_command(command, driver_.time());
  return result;
}

bool RunLoop::output(const Output& output, EventId cause) {
  const std::string text = format_output(output);
  const std::size_t space = text.find(' ');
  report({.cause = cause,
          .stage = "output",
          .name = text.substr(0, space),
          .detail = text.substr(space + 1)});
  if (parts_.live == nullptr) return true;
  const std::optional<DeviceId> pad = driver_.core().device(DeviceKind::pad, output.player);
  const std::optional<DeviceId> joy = driver_.core().device(DeviceKind::joy, output.player);
  // Of a player who has both, the wheel is the one that can push back.
  const bool to_joy = !pad || (joy && output.kind == OutputKind::force);
  return parts_.live->on_output(output, to_joy ? joy : pad, driver_.time());
}

void RunLoop::sync(std::string_view name) {
  reach(open_frame("sync").time);
  parts_.feed.on_sync(name, reached_);
  play(reached_, Stop::after_frame);
  driver_.restart_filters();
  schedule_.restart(reached_);
  loading_ = false;
  synced_in_frame_ = true;
}

void RunLoop::capture(const Sample& sample) {
  if (parts_.live != nullptr) parts_.live->capture(sample);
}

void RunLoop::bookmark(std::string_view note) {
  if (parts_.live != nullptr) parts_.live->on_bookmark(note, driver_.time());
}

RunSummary RunLoop::finish() {
  if (frame_) end_frame(frame_->time);
  if (summary_.frames == 0) throw RunFailure("the game ended before its first frame");
  parts_.feed.on_end(*last_end_);
  summary_.length = driver_.time();
  summary_.last_frame_time = *last_end_;
  summary_.quit = !over_;
  if (summary_.quit && parts_.live == nullptr) summary_.unplayed_press = first_unplayed_press();

  // A play may well have ended during a load, and so do its own frames.
  if (press_in_loading_ && parts_.spec.rate.kind != RateKind::recorded) {
    summary_.unplayed_press = press_in_loading_;
    summary_.still_loading = loading_since_;
  }
  Pace& pace = summary_.pace;
  pace.asked = parts_.spec.rate;
  pace.asked.sampler = pace.asked.sampler.value_or(parts_.spec.sampler);
  pace.frames = parts_.spec.game.kind->has_pictures ? pictures_ : summary_.frames;
  pace.asked_frames = schedule_.frames_taken() - frames_skipped_;
  pace.span = *last_end_ - start_;
  return summary_;
}

/// Releases do not count, since a game may quit on the press.
std::optional<Micros> RunLoop::first_unplayed_press() {
  Feed& feed = parts_.feed;
  const Micros end = parts_.spec.length.value_or(kNever);
  for (; feed.peek() != nullptr && feed.peek()->sample.time <= end; feed.pop()) {
    const Sample& sample = feed.peek()->sample;
    if (sample.kind == SampleKind::value && sample.value != Fixed{} &&
        control_type(sample.control) == ControlType::button) {
      return sample.time;
    }
  }
  return std::nullopt;
}

std::shared_ptr<const Bindings> choose_bindings(const RunSpec& spec, const GameInfo& game) {
  if (spec.bindings && (!spec.prefers_own_bindings || game.bindings.empty())) return spec.bindings;
  // A sweep runs one game thousands of times, and parsing would cost more than a short run.
  thread_local std::string last_text;
  thread_local std::shared_ptr<const Bindings> last_parsed;
  if (!last_parsed || game.bindings != last_text) {
    last_parsed =
        std::make_shared<const Bindings>(parse_bindings(game.bindings, "the game's own bindings"));
    last_text = game.bindings;
  }
  return last_parsed;
}

/// As it is at time 0. A copy of it costs a fraction of a new one.
const Input& unused_core(const std::shared_ptr<const Bindings>& bindings) {
  thread_local std::shared_ptr<const Bindings> last_bindings;
  thread_local std::optional<Input> last_core;
  if (bindings != last_bindings) {
    last_core = Input(*bindings);
    last_bindings = bindings;
  }
  return *last_core;
}

RunSummary run_with(const RunSpec& spec, Game& game, Feed& feed, LiveFeed* live,
                    RestorePoint* point, const FrameObserver& observer) {
  GameInfo info = game.describe();
  const std::shared_ptr<const Bindings> bindings = choose_bindings(spec, info);
  if (live != nullptr) live->on_game(info);
  feed.on_start(*bindings);

  RunLoop loop({spec, *bindings, game, feed, live, observer}, unused_core(bindings));
  if (point != nullptr) {
    point->history->on_start(*bindings);
    loop.restore(*point);
  }
  game.run(loop);
  RunSummary summary = loop.finish();
  summary.bindings = bindings;
  summary.game = std::move(info);
  return summary;
}

}  // namespace

std::string format_quit(const RunSummary& summary) {
  const std::optional<Micros> press = summary.unplayed_press;
  if (summary.still_loading) {
    return fmt::format(
        "the game began to load at {} and never got ready, so it missed the press at {}",
        format_time(*summary.still_loading), format_time(*press));
  }
  return fmt::format("the game quit at {}{}", format_time(summary.last_frame_time),
                     press ? ", before the press at " + format_time(*press) : "");
}

RunSummary run_loop(const RunSpec& spec, Game& game, Feed& feed, RestorePoint* point,
                    const FrameObserver& observer) {
  return run_with(spec, game, feed, nullptr, point, observer);
}

RunSummary run_live(RunSpec spec, Game& game, LiveFeed& feed, const FrameObserver& observer) {
  spec.rate = {.kind = RateKind::recorded};
  return run_with(spec, game, feed, &feed, nullptr, observer);
}

Micros next_frame_time(Schedule& schedule, const GameKind& game, Micros begin, Micros end) {
  return game.paces_itself ? std::max(schedule.next_after(begin), end + Micros{1})
                           : schedule.next_after(end);
}

}  // namespace retap::inline run
