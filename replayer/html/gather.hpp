#pragma once

#include <functional>
#include <string>

#include "html/timeline.hpp"
#include "run/run.hpp"

namespace retap::html {

/// What a run must tell, to be shown.
struct Watchers {
  FrameObserver frame;
  std::function<void(const Sample&)> sample;
  std::function<void(const Bindings&)> bindings;
};

/// A run that the page shows, and how to play it again.
struct ShownRun {
  std::string label;
  GameKind game = GameKind::none;
  std::optional<Micros> timeout{};
  std::function<void(const Watchers&)> play{};
};

struct GatheredRun {
  std::string trace{};  ///< packed, as is `raw`; both are empty if not even a frame could be had
  std::string raw{};
  std::string breakage{};  ///< why the run ended early, if it did
};

/// Plays the run in another process. Of a game that crashes or hangs, it gives the frames before.
GatheredRun gather(const ShownRun& run, const Interest& interest);

}  // namespace retap::html
