#pragma once

#include <string>

#include "playback/take_feed.hpp"
#include "run/run.hpp"

namespace retap {

/// One take or log, played whole into one run.
struct Replay {
  Playback playback;
  RunSpec spec;
  bool holds_play = false;  ///< the take was made with a game, and has its frames' values
};

/// Reads the header, and gives the run the take's seed, settings and bindings. Throws `Error`.
Replay prepare_replay(const Playback& playback, RunSpec spec);

/// Whether the run should give the very values that the take holds.
bool reproduces_play(const Replay& replay);

}  // namespace retap
