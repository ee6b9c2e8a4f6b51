#pragma once

#include "portable/play.hpp"
#include "portable/trace_hash.hpp"
#include "run/run.hpp"

namespace retap::test {

/// Makes each of the play's runs in the run loop, with no game. Throws `Error`.
void run_play(const Play& play, const FrameObserver& observer);

TraceHash hash_play(const Play& play);

}  // namespace retap::test
