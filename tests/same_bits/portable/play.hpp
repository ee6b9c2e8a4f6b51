#pragma once

#include <string>
#include <vector>

#include "portable/bytes.hpp"
#include "run/feed.hpp"
#include "run/rate.hpp"

namespace retap::test {

/// Input and all else that decides its traces, in a form that needs no script parser or importer.
struct Play {
  struct Run {
    std::string rate;
    Phase phase{};
  };

  std::string name;
  std::string bindings;  ///< TOML
  std::vector<Run> runs{};
  Sampler sampler = Sampler::timed;
  Micros length{};
  std::string cues{};  ///< as `write_cue` leaves them
};

void write_play(ByteWriter& out, const Play& play);
Play read_play(ByteReader& in);

void write_cue(ByteWriter& out, const Cue& cue);
void read_cue(ByteReader& in, Cue& cue);

}  // namespace retap::test
