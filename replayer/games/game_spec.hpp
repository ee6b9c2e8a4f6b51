#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "retap/game.hpp"

namespace retap {

enum class GameKind : std::uint8_t { none, registered, lib, run, sdl };

/// Which game to run.
struct GameSpec {
  GameKind kind = GameKind::none;
  std::vector<std::string> words{};  ///< a name, a path, or a command and its arguments
  std::string directory{};           ///< what relative paths start from; empty for the current one

  friend bool operator==(const GameSpec&, const GameSpec&) = default;
};

/// How long a game may take over a frame, by the wall clock, unless the user says otherwise.
inline constexpr Micros kDefaultTimeout = std::chrono::seconds{60};

/// How games are found and kept in check. It changes no result.
struct GameOptions {
  const Games* registered = nullptr;
  std::string home{};       ///< copied to make a process's fresh home folder
  std::string artifacts{};  ///< this run's own folder for what a failure leaves, made on demand
  std::optional<Micros> timeout{};  ///< of the wall clock, for one frame
  std::string pictures{};           ///< a folder for every picture of an SDL game
  /// How many failures the run has come to. The pictures around each go among the artifacts.
  std::function<std::size_t()> count_failures{};
  std::function<void(const Sample&)> watch_samples{};  ///< sees the raw input, before the sampler
  /// Whether a frame that ends at this time is the last. `run` sets it.
  std::function<bool(Micros)> run_ends_at{};
  std::function<void()> on_picture{};  ///< an SDL game has presented. `run` sets it.
  bool judges_exit_status = false;     ///< the caller does, so that no status fails the run
};

/// Reads `--game`: `NAME`, `lib:PATH`, `run:COMMAND` or `sdl:COMMAND`. Throws `Error`.
GameSpec parse_game_flag(std::string_view text);
std::string format_game_flag(const GameSpec& spec);
/// For a take or a page: with no folder and no argument, which may be private.
std::string game_name(const GameSpec& spec);

/// Throws `Error` if there is no such game, and `RunFailure` if it breaks as it starts.
std::unique_ptr<Game> make_game(const GameSpec& spec, const GameSetup& setup,
                                const GameOptions& options);

}  // namespace retap
