#pragma once

#include <span>

#include "shrink/shrink.hpp"
#include "trials/failure.hpp"

namespace retap {

/// The test to shrink, and the failure to follow.
struct Subject {
  ScriptTest test;
  Failure failure;
  std::vector<std::string> paces;  ///< as in `Verdict`
};

/// The first test that fails, known bugs last. Throws `Error` if none has a failure to follow.
Subject find_subject(std::span<const ScriptTest> tests, Trials& trials,
                     const ShrinkOptions& options);

}  // namespace retap
