#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "retap/game.hpp"

namespace retap {

struct SelfRecordingOptions {
  std::string game{};  ///< its name, for people who read the take; a path loses its folder
  GameSetup setup{};   ///< what the game was made with; a replay gives it the same
  Micros keep = std::chrono::minutes(5);
  std::size_t max_bytes = std::size_t{64} << 20;  ///< past this, less than `keep` is kept
  Micros checkpoint_every = std::chrono::seconds(10);
  /// A rate such as `60hz`, for a game that does not pace itself. Empty: a frame begins when asked.
  std::string rate{};
};

/// The part of the play that a saved take holds, on the game's clock.
struct SavedTake {
  Micros from{};
  Micros to{};
  /// False if the take has lost its start and has no checkpoint to begin at. It then holds only the
  /// input, with `from` as its time 0.
  bool has_hashes = true;
};

/// Runs a game live, and keeps its last minutes in memory. The game reads the devices itself and
/// hands over what they did with `Session::capture`. Use it from the game's thread alone.
class SelfRecorder {
 public:
  /// Throws `Error` for a bad option.
  explicit SelfRecorder(SelfRecordingOptions options);
  SelfRecorder(const SelfRecorder&) = delete;
  SelfRecorder& operator=(const SelfRecorder&) = delete;
  ~SelfRecorder();

  /// Calls `game.run` on the wall clock, and passes on what it throws. Forgets an earlier run.
  void run(Game& game);

  /// Makes the current frame the last: `Session::begin_frame` gives no more.
  void stop();

  /// Writes a take of the frames that have ended, during `run` or after it. Throws `Error` if
  /// there is none yet, if the file exists, or if it cannot be written; the recording goes on.
  SavedTake save(const std::string& path) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace retap
