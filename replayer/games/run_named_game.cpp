// Apart from the run loop, which a shipping game links without any adapter or log reader.

#include "playback/restore_point.hpp"
#include "run/run_game.hpp"

namespace retap {

RunSummary run(const RunSpec& spec, Feed& feed, const FrameObserver& observer) {
  std::optional<RestorePoint> point;
  if (spec.restore) point = find_restore_point(spec, feed);
  const std::unique_ptr<Game> game = make_game(spec.game, spec.setup, spec.options);
  return run_game(spec, *game, point ? *point->future : feed, point ? &*point : nullptr, observer);
}

}  // namespace retap
