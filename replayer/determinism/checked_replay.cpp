#include "determinism/checked_replay.hpp"

#include "determinism/repeat_check.hpp"
#include "games/run_game.hpp"

namespace retap {

ReplayChecks run_checked_replay(const Replay& replay, bool twice, const FrameObserver& observer) {
  std::optional<PlayCheck> play_check;
  std::optional<RepeatCheck> repeat_check;
  if (reproduces_play(replay)) play_check.emplace(replay.playback.path);
  if (twice) repeat_check.emplace();

  ReplayChecks checks;
  Replay first = replay;
  first.spec.options.count_failures = [&] { return play_check && play_check->diverged(); };
  checks.summary = run_replay(first, [&](const TraceFrame& frame) {
    if (play_check) play_check->add(frame);
    if (repeat_check) repeat_check->add_first(frame);
    observer(frame);
  });
  if (play_check) {
    checks.from_play = play_check->finish();
    checks.frames_compared = play_check->frames_compared();
  }
  if (repeat_check) {
    Replay again = replay;
    again.playback.open.warn = nullptr;
    again.spec.setup.live = false;
    again.spec.options.pictures.clear();
    again.spec.options.count_failures = [&] { return repeat_check->diverged(); };
    repeat_check->start_second();
    run_replay(again, [&](const TraceFrame& frame) { repeat_check->add_second(frame); });
    checks.from_first_run = repeat_check->finish();
  }
  return checks;
}

}  // namespace retap
