#include "playback/replay.hpp"

namespace retap {

Replay prepare_replay(const Playback& playback, RunSpec spec) {
  const std::unique_ptr<RecordSource> source = open_input(playback.path, {playback.open.map});
  adopt_play(source->header(), playback.path, spec);
  if (playback.at == playback.from) adopt_start(source->header(), playback.path, spec);
  return {playback, std::move(spec), source->header().play.has_value()};
}

bool reproduces_play(const Replay& replay) {
  const RunSpec& spec = replay.spec;
  return replay.holds_play && spec.game.exists() && spec.rate.kind == RateKind::recorded &&
         spec.rate.sampler.value_or(spec.sampler) == Sampler::timed;
}

}  // namespace retap
