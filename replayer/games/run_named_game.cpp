// Apart from the run loop, which a shipping game links without any adapter or log reader.

#include "games/crash_guard.hpp"
#include "games/fresh_home.hpp"
#include "games/game_in_process.hpp"
#include "playback/restore_point.hpp"
#include "run/run_game.hpp"

namespace retap {

RunSummary run(const RunSpec& spec, Feed& feed, const FrameObserver& observer) {
  std::optional<RestorePoint> point;
  if (spec.restore) point = find_restore_point(spec, feed);
  Feed& input = point ? *point->future : feed;

  GameOptions options = spec.options;
  options.run_ends_at = [&](Micros time) {
    if (spec.length) return time >= *spec.length;
    return input.peek() == nullptr && !input.waiting() && time >= input.default_end();
  };
  const BorrowedHome home(spec.game, options.home);
  std::int64_t pictures = 0;
  options.on_picture = [&] { ++pictures; };

  const GameInProcess in_process(spec.game.kind);
  Watchdog watchdog(options.timeout.value_or(kDefaultTimeout));
  const std::unique_ptr<Game> game = make_game(spec.game, spec.setup, options);
  RunSummary summary =
      run_game(spec, *game, input, point ? &*point : nullptr, watchdog.fed_by(observer));
  if (spec.game.kind == GameKind::sdl) summary.pace.frames = pictures;
  return summary;
}

}  // namespace retap
