#pragma once

#include <memory>
#include <optional>
#include <string>

#include "import/open_input.hpp"
#include "run/run.hpp"

namespace retap::inline feeds {

/// `at AT play PATH from FROM to TO map MAP`.
struct Playback {
  std::string path;
  OpenOptions open{};
  Micros at{};
  Micros from{};               ///< what is held then is still held
  std::optional<Micros> to{};  ///< excluded; what is held then is let go
};

/// Plays a take or a log in the run that `spec` describes. Throws `Error`.
std::unique_ptr<Feed> play(const Playback& playback, const RunSpec& spec);

/// Gives `spec` the take's seed and date, and its settings and bindings where `spec` has none.
void adopt_play(const TakeHeader& header, const std::string& path, RunSpec& spec);

/// For a take that is played on its own clock: if it has lost its start, the run begins where it
/// does.
void adopt_start(const TakeHeader& header, const std::string& path, RunSpec& spec);

/// One take or log, played whole into one run.
struct Replay {
  Playback playback;
  RunSpec spec;
  bool holds_play = false;  ///< the take was made with a game, and has its frames' values
};

/// Reads the header, and gives the run the take's seed, settings and bindings. Throws `Error`.
Replay prepare_replay(const Playback& playback, RunSpec spec);

/// Whether it is a play, and has that play's frames. Throws `Error`.
bool has_recorded_frames(Playback playback);

/// Whether the run should give the very values that the take holds.
bool reproduces_play(const Replay& replay);

}  // namespace retap::inline feeds
