#pragma once

#include "suite/test_player.hpp"
#include "suite/verdict.hpp"

namespace retap::inline suite {

/// Runs a test in this process, and gives `passed`, `failed`, `inconclusive` or `broken`. It stops
/// at a run in which the game breaks. Throws `Error` for bad input, an unknown name included.
Verdict run_test(const ScriptTest& test, const TestOptions& options = {});

/// What `run_test` gives for a game that broke in this run, or before any.
Finding breakage(const ScriptTest& test, std::optional<std::size_t> run, std::string what);

}  // namespace retap::inline suite
