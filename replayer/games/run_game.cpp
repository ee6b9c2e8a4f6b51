#include "games/run_game.hpp"

#include <utility>

#include "feeds/restore_point.hpp"
#include "games/crash_guard.hpp"
#include "games/fresh_home.hpp"
#include "games/kinds.hpp"

namespace retap::inline games {
namespace {

/// A game, with what keeps it in check.
struct StartedGame {
  explicit StartedGame(const RunSpec& spec)
      : home(spec.game, spec.options.home),
        watchdog(*spec.game.kind, spec.options.timeout.value_or(kDefaultTimeout)),
        game(spec.game.exists() ? spec.game.kind->start(spec.game, spec.setup, spec.options)
                                : std::make_unique<Game>()) {}

  BorrowedHome home;  ///< first, since it changes the environment, which no thread may then read
  Watchdog watchdog;
  std::unique_ptr<Game> game;
};

}  // namespace

RunSummary run_game(const RunSpec& spec, Feed& feed, const FrameObserver& observer) {
  std::optional<RestorePoint> point;
  if (spec.restore) point = find_restore_point(spec, feed);
  StartedGame started(spec);
  return run_loop(spec, *started.game, point ? *point->future : feed, point ? &*point : nullptr,
                  started.watchdog.fed_by(observer));
}

RunSummary run_replay(const Replay& replay, const FrameObserver& observer) {
  return run_game(replay.spec, *play(replay.playback, replay.spec), observer);
}

RunSummary record_play(RunSpec spec, PlayOptions options, LiveSource& source,
                       const OpenSink& open_sink, const FrameObserver& observer) {
  spec.setup.live = true;
  options.game_name = game_name(spec.game);
  StartedGame started(spec);
  return record_game(spec, *started.game, options, source, open_sink,
                     started.watchdog.fed_by(observer));
}

SteppedRun::SteppedRun(RunSpec spec, Feed& feed, FrameObserver observer)
    : spec_(std::move(spec)), observer_(std::move(observer)) {
  spec_.abandoned = &abandoned_;
  thread_ = std::thread([this, &feed] { play(feed); });
}

SteppedRun::~SteppedRun() {
  abandoned_ = true;
  while (!over_) pass_turn(true);
  thread_.join();
}

bool SteppedRun::advance_to(Micros time) {
  goal_ = time;
  if (!over_ && time_ < time) pass_turn(true);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  return time_ >= time;
}

void SteppedRun::pass_turn(bool to_game) {
  std::unique_lock lock(mutex_);
  games_turn_ = to_game;
  turn_changed_.notify_one();
  turn_changed_.wait(lock, [&] { return games_turn_ != to_game; });
}

void SteppedRun::play(Feed& feed) {
  std::unique_lock lock(mutex_);
  turn_changed_.wait(lock, [this] { return games_turn_; });
  lock.unlock();
  const FrameObserver pausing = [this](const TraceFrame& frame) {
    observer_(frame);
    time_ = frame.time;
    if (time_ >= goal_) pass_turn(false);
  };
  try {
    if (!abandoned_) run_game(spec_, feed, pausing);
  } catch (...) {
    failure_ = std::current_exception();
  }
  lock.lock();
  over_ = true;
  games_turn_ = false;
  turn_changed_.notify_one();
}

}  // namespace retap::inline games
