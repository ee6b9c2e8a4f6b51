#pragma once

#include <memory>
#include <string>
#include <vector>

#include "run/checkpoint.hpp"
#include "run/run.hpp"

namespace retap {

/// All that it takes to start a run from a take's checkpoint.
struct RestorePoint {
  std::string take;
  Micros time{};
  Checkpoint checkpoint;
  std::int64_t frames_lost = 0;   ///< before the history's first
  std::vector<Micros> syncs;      ///< before the checkpoint
  std::unique_ptr<Feed> history;  ///< the take up to the checkpoint, to rebuild the core from
  std::unique_ptr<Feed> future;   ///< the take from there, and then the run's own input
};

/// `spec.restore` is set. Throws `Error` if the take has no such checkpoint.
RestorePoint find_restore_point(const RunSpec& spec, Feed& own_feed);

}  // namespace retap
