#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "expect/known_names.hpp"
#include "retap/gtest.hpp"

namespace retap::gtest {

struct PlayedRun {
  std::vector<TraceFrame> frames;
  RunSummary summary;
};

/// Plays the test's first case in another process. Throws `Error` and `RunFailure`.
PlayedRun play_isolated(const ScriptTest& test);

struct Trace::Run {
  std::vector<TraceFrame> frames;
  KnownNames names;
};

}  // namespace retap::gtest
