#pragma once

#include <optional>
#include <string_view>

#include "retap/game.hpp"
#include "retap/output.hpp"
#include "run/checkpoint.hpp"
#include "run/feed.hpp"

namespace retap {

/// The feed of a person at play. It gives the frames their times, as the rate `recorded` does, and
/// is told all that a take needs.
class LiveFeed : public Feed {
 public:
  virtual void on_game(const GameInfo& game) = 0;

  /// The game wants the input up to `time`: returns once the wall clock has reached it.
  virtual void wait_until(Micros time) = 0;

  virtual void capture(const Sample& sample) = 0;
  virtual void on_bookmark(std::string_view note, Micros time) = 0;
  virtual void on_command(const Command& command, Micros time) = 0;

  /// `device` is the player's, if they have one. False if it cannot do this.
  virtual bool on_output(const Output& output, std::optional<DeviceId> device, Micros time) = 0;

  [[nodiscard]] virtual bool wants_checkpoint(Micros time) const = 0;
  virtual void on_checkpoint(const std::optional<Checkpoint>& checkpoint, Micros time) = 0;
};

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

}  // namespace retap
