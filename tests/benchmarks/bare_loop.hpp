#pragma once

#include <benchmark/benchmark.h>

#include <functional>

#include "workload/workload.hpp"

namespace retap::test {

/// W, made once.
const std::vector<PadChange>& workload();

constexpr Micros time_at_60hz(std::int64_t frame) { return Micros{frame * 1'000'000 / 60}; }

/// Times `work` and the bare loop by turns, so that both meet the same machine, and reports the
/// ratio of their quickest runs as `x_bare_loop`. Times are of the CPU, child processes included.
void compare_with_bare_loop(benchmark::State& state, const std::function<void()>& work);

}  // namespace retap::test
