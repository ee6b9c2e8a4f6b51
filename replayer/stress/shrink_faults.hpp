#pragma once

#include "stress/stress.hpp"
#include "trials/failure.hpp"

namespace retap {

/// Every index into the test's lines.
std::vector<std::size_t> all_lines(const ScriptTest& test);

/// Keeps only the faults that the failure needs. With `inputs_too`, for a test that was a take, it
/// also drops the inputs without which the test still passes with no fault.
/// Gives the faults in words, and the test that has them.
StressFailure shrink_faults(const ScriptTest& test, std::vector<Fault> faults, Failure failure,
                            bool inputs_too, Trials& trials);

}  // namespace retap
