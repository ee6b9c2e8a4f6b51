#pragma once

#include <optional>

#include "run/core_driver.hpp"
#include "run/frame_builder.hpp"
#include "run/live_feed.hpp"
#include "schedule/schedule.hpp"

namespace retap {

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

  explicit RunLoop(const Parts& parts);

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
  bool loading_ = false;
  bool synced_in_frame_ = false;
  bool over_ = false;
  RunSummary summary_;
};

}  // namespace retap
