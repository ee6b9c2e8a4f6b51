#pragma once

#include "suite/request.hpp"
#include "viewer/curves.hpp"

namespace retap::inline viewer {

struct PackedRun {
  std::string trace{};
  std::string raw{};       ///< apart, since most runs of a page share their raw input
  std::string breakage{};  ///< why the run ended early, if it did
};

/// Plays the run in a worker, and packs what the page draws of it, in bounded memory. Of a game
/// that crashes or hangs, it gives the frames before.
PackedRun play_and_pack(Request request, const Interest& interest);

}  // namespace retap::inline viewer
