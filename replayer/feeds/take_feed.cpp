#include "feeds/take_feed.hpp"

#include "feeds/record_feed.hpp"
#include "retap/bindings_file.hpp"

namespace retap::inline feeds {

std::unique_ptr<Feed> play(const Playback& playback, const RunSpec& spec) {
  return std::make_unique<RecordFeed>(playback, rules_for(spec));
}

void adopt_play(const TakeHeader& header, const std::string& path, RunSpec& spec) {
  if (!header.play) return;
  const PlayInfo& played = *header.play;
  spec.setup.seed = played.seed;
  spec.setup.date = played.date;
  spec.setup.settings.insert(played.settings.begin(), played.settings.end());
  if (!spec.bindings && !played.bindings.empty()) {
    spec.prefers_own_bindings = played.bindings.starts_with(kOwnBindingsMark);
    spec.bindings =
        std::make_shared<const Bindings>(parse_bindings(played.bindings, path + " (its bindings)"));
  }
}

void adopt_start(const TakeHeader& header, const std::string& path, RunSpec& spec) {
  if (spec.restore || !header.play || header.play->start == Micros{0}) return;
  // The samples of the checkpoint's own instant are in it already.
  spec.restore = Restore{path, header.play->start + Micros{1}};
}

Replay prepare_replay(const Playback& playback, RunSpec spec) {
  const std::unique_ptr<RecordSource> source = open_input(playback.path, {playback.open.map});
  adopt_play(source->header(), playback.path, spec);
  if (playback.at == playback.from) adopt_start(source->header(), playback.path, spec);
  return {playback, std::move(spec), source->header().play.has_value()};
}

bool has_recorded_frames(Playback playback) {
  playback.open.warn = nullptr;
  return open_input(playback.path, playback.open)->header().play &&
         RecordFeed(playback, {.recorded = true}).next_frame_mark();
}

bool reproduces_play(const Replay& replay) {
  const RunSpec& spec = replay.spec;
  return replay.holds_play && spec.game.exists() && spec.rate.kind == RateKind::recorded &&
         spec.rate.sampler.value_or(spec.sampler) == Sampler::timed;
}

}  // namespace retap::inline feeds
