#include "portable/hash_play.hpp"

#include "retap/bindings_file.hpp"
#include "run/run.hpp"

namespace retap::test {
namespace {

class PlayFeed final : public Feed {
 public:
  explicit PlayFeed(const Play& play) : cues_(play.cues), length_(play.length) { read_next(); }

  const Cue* peek() override { return over_ ? nullptr : &cue_; }
  void pop() override { read_next(); }
  Micros default_end() override { return length_; }

 private:
  void read_next() {
    over_ = cues_.done();
    if (!over_) read_cue(cues_, cue_);
  }

  ByteReader cues_;
  Micros length_;
  Cue cue_;
  bool over_ = false;
};

}  // namespace

void run_play(const Play& play, const FrameObserver& observer) {
  RunSpec spec;
  spec.bindings = std::make_shared<const Bindings>(parse_bindings(play.bindings, play.name));
  spec.sampler = play.sampler;
  spec.length = play.length;
  for (const Play::Run& run : play.runs) {
    spec.rate = parse_rate(run.rate);
    spec.phase = run.phase;
    Game absent;
    PlayFeed feed(play);
    run_loop(spec, absent, feed, nullptr, observer);
  }
}

TraceHash hash_play(const Play& play) {
  TraceHash hash;
  run_play(play, [&](const TraceFrame& frame) { hash.add(frame); });
  return hash;
}

}  // namespace retap::test
