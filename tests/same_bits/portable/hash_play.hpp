#pragma once

#include "portable/play.hpp"
#include "portable/trace_hash.hpp"

namespace retap::test {

/// Makes each of the play's runs in the run loop, with no game. Throws `Error`.
TraceHash hash_play(const Play& play);

}  // namespace retap::test
