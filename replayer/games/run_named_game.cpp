// Apart from the run loop, which a shipping game links without any adapter or log reader.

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
  const GameInProcess in_process(spec.game.kind);
  const std::unique_ptr<Game> game = make_game(spec.game, spec.setup, options);
  return run_game(spec, *game, input, point ? &*point : nullptr, observer);
}

}  // namespace retap
