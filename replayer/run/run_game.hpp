#pragma once

#include "run/run.hpp"

namespace retap {

struct RestorePoint;

/// `run`, of a game that is made already. `point` is null for a run from time 0.
RunSummary run_game(const RunSpec& spec, Game& game, Feed& feed, RestorePoint* point,
                    const FrameObserver& observer);

}  // namespace retap
