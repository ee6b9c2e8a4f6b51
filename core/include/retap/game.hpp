#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "retap/session.hpp"

namespace retap {

using Settings = std::map<std::string, std::string, std::less<>>;

/// All that a game may depend on, besides its input.
struct GameSetup {
  Settings settings;
  std::uint64_t seed = 1;
  std::int64_t date = 946'684'800;  ///< seconds since 1970 at time 0
  bool live = false;                ///< a person is playing or watching: open a window
};

struct GameInfo {
  std::string build{};     ///< a version or commit, kept in takes
  std::string bindings{};  ///< TOML, used where the user names no bindings
  /// Events and values that the game can report. Scripts may name them even if no run has them.
  std::vector<std::string> names{};
};

/// A game under test. Each run makes a new one. Override `frame`, or `run` to keep your own loop.
class Game {
 public:
  virtual ~Game() = default;

  [[nodiscard]] virtual GameInfo describe() const { return {}; }

  /// Calls `frame` for each frame of the run.
  virtual void run(Session& session);
  virtual void frame(Session& /*session*/, const Frame& /*frame*/) {}

  /// For checkpoints: the game's whole state, or nothing if it cannot save now. Called from inside
  /// `Session::end_frame`.
  virtual std::optional<std::string> save() { return std::nullopt; }
  /// Called before `run`. False if these bytes cannot be loaded.
  virtual bool load(std::string_view /*bytes*/) { return false; }
};

/// May throw `Error` for a setting that the game does not know.
using GameFactory = std::function<std::unique_ptr<Game>(const GameSetup&)>;

/// Game classes, by the name that `game NAME` and `--game NAME` use.
using Games = std::map<std::string, GameFactory, std::less<>>;

}  // namespace retap
