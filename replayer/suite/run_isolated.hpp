#pragma once

#include <functional>
#include <span>

#include "suite/test_options.hpp"
#include "suite/verdict.hpp"
#include "suite/worker_pool.hpp"

namespace retap {

/// How long a worker that plays this test may be silent.
Patience patience_for(const ScriptTest& test, const GameOptions& options);

/// `run_test` for each test, in up to `workers` other processes, so that any game may crash or
/// hang. Verdicts come in the tests' order; bad input gives the status `invalid`. The options'
/// callbacks run in the workers.
void run_isolated(std::span<const ScriptTest> tests, const TestOptions& options, int workers,
                  const std::function<void(std::size_t, Verdict)>& on_verdict);

Verdict run_isolated(const ScriptTest& test, const TestOptions& options);

}  // namespace retap
