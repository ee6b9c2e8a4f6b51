#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "games/crash_guard.hpp"
#include "games/fresh_home.hpp"
#include "games/game_in_process.hpp"
#include "live/live_source.hpp"
#include "run/run.hpp"

namespace retap {

struct PlayOptions {
  std::optional<Micros> duration;
  Micros checkpoint_every{10'000'000};
  std::optional<ControlRef> bookmark_button{};
  std::string game_name{};  ///< for the take; `record_play` sets it
};

/// Called once the game has started, so that one that cannot start leaves no file.
using OpenSink = std::function<std::unique_ptr<RecordSink>(const TakeHeader&)>;

/// Runs the game live, at `spec.rate` or as near as the machine manages, until the source stops or
/// the game ends. The take is finished whole even if the game then fails.
RunSummary record_game(const RunSpec& spec, Game& game, const PlayOptions& options,
                       LiveSource& source, const OpenSink& open_sink,
                       const FrameObserver& observer);

/// `record_game`, of the game that `spec` names. Inline, so that only its callers link the
/// adapters.
inline RunSummary record_play(RunSpec spec, PlayOptions options, LiveSource& source,
                              const OpenSink& open_sink, const FrameObserver& observer) {
  spec.setup.live = true;
  options.game_name = game_name(spec.game);
  const BorrowedHome home(spec.game, spec.options.home);
  std::int64_t pictures = 0;
  spec.options.on_picture = [&] { ++pictures; };
  const GameInProcess in_process(spec.game.kind);
  Watchdog watchdog(spec.options.timeout.value_or(kDefaultTimeout));
  RunSummary summary = record_game(spec, *make_game(spec.game, spec.setup, spec.options), options,
                                   source, open_sink, watchdog.fed_by(observer));
  if (spec.game.kind == GameKind::sdl) summary.pace.frames = pictures;
  return summary;
}

}  // namespace retap
