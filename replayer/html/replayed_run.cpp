#include "html/replayed_run.hpp"

namespace retap::html {

ShownRun replayed_run(std::string label, Replay replay, const PlayReplay& play) {
  replay.playback.open.warn = nullptr;
  return {std::move(label), replay.spec.game.kind, replay.spec.options.timeout,
          [replay, play](const Watchers& watch) mutable {
            replay.spec.options.watch_samples = watch.sample;
            watch.bindings(*play(replay, watch.frame).bindings);
          }};
}

void describe_replay(Page& page, const Replay& replay) {
  const RunSpec& spec = replay.spec;
  page.fact("take", replay.playback.path);
  page.fact("game", game_name(spec.game));
  page.fact("settings", settings_words(spec.setup.settings));
  if (spec.bindings) page.fact("bindings", spec.bindings->file);
  page.fact("sampler", sampler_name(spec.sampler));
}

}  // namespace retap::html
