#include "sources/script_plays.hpp"

#include <utility>

#include "portable/whole_file.hpp"
#include "retap/bindings_file.hpp"
#include "script/script_feed.hpp"
#include "suite/test_player.hpp"

namespace retap::test {

Play script_play(std::string name, const ScriptTest& test) {
  const TestSettings& settings = test.settings;
  Play play{.name = std::move(name), .sampler = settings.sampler};
  if (!settings.bindings.empty()) play.bindings = file_bytes(settings.bindings);
  for (const RunCase& run : cases_of(settings)) {
    play.runs.push_back({format_rate(run.rate), run.phase});
  }

  const Bindings bindings = parse_bindings(play.bindings, settings.bindings);
  const RunSpec spec;
  const Waits waits(test);
  ScriptFeed feed(test, spec, waits, [](const std::string& /*warning*/) {});
  feed.on_start(bindings);
  ByteWriter cues;
  for (; const Cue* cue = feed.peek(); feed.pop()) write_cue(cues, *cue);
  if (feed.waiting() || settings.game.exists()) {
    throw Error(test.source.place, "a test with a game or a wait cannot be written as a play");
  }
  play.cues = cues.bytes();
  play.length = settings.length.value_or(feed.default_end());
  return play;
}

TraceHash hash_as_tested(const ScriptTest& test) {
  const TestOptions options;
  TestPlayer player(test, options);
  TraceHash hash;
  for (std::size_t index = 0; index < player.cases().size(); ++index) {
    player.play(index, {}, [&](const TraceFrame& frame) { hash.add(frame); });
  }
  return hash;
}

}  // namespace retap::test
