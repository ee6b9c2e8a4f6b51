#pragma once

#include <string>

#include "portable/play.hpp"
#include "portable/trace_hash.hpp"
#include "script/script.hpp"

// For tests that have no game and no `wait`, so that their input is the same in every run.
namespace retap::test {

Play script_play(std::string name, const ScriptTest& test);

/// Of the traces that `retap test` judges.
TraceHash hash_as_tested(const ScriptTest& test);

}  // namespace retap::test
