#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "feeds/live/record_game.hpp"
#include "feeds/take_feed.hpp"
#include "run/run.hpp"

// Starts the game that a spec names, and runs it. All of these throw `Error` for bad input, and
// `RunFailure` for what the game did wrong.

namespace retap::inline games {

RunSummary run_game(const RunSpec& spec, Feed& feed, const FrameObserver& observer);

RunSummary run_replay(const Replay& replay, const FrameObserver& observer);

/// Starts the game, and hands it to `record_game`.
RunSummary record_play(RunSpec spec, PlayOptions options, LiveSource& source,
                       const OpenSink& open_sink, const FrameObserver& observer);

/// A run that can be advanced to a time and left there. A game owns its loop, so the run has a
/// thread of its own, which takes turns with the caller's.
class SteppedRun {
 public:
  /// Nothing starts yet. `feed` must outlive this.
  SteppedRun(RunSpec spec, Feed& feed, FrameObserver observer);
  SteppedRun(const SteppedRun&) = delete;
  SteppedRun& operator=(const SteppedRun&) = delete;
  /// Abandons the run where it stands.
  ~SteppedRun();

  /// Plays on until a frame has ended at or after `time`. False if the run is over before that.
  bool advance_to(Micros time);

  /// Of the last frame that ended.
  [[nodiscard]] Micros time() const { return time_; }

 private:
  void play(Feed& feed);
  /// Lets the other thread go on, and waits until it gives the turn back.
  void pass_turn(bool to_game);

  RunSpec spec_;
  FrameObserver observer_;
  std::mutex mutex_;
  std::condition_variable turn_changed_;
  bool games_turn_ = false;
  bool abandoned_ = false;
  bool over_ = false;
  Micros goal_{};
  Micros time_{-1};
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace retap::inline games
