#pragma once

#include <functional>
#include <vector>

#include "expect/check.hpp"

namespace retap {

/// Narrows a test to some of its own runs. An empty list narrows nothing.
struct RunChoice {
  std::vector<Rate> rates{};
  std::vector<Phase> phases{};
};

/// Indices into the test's cases.
std::vector<std::size_t> chosen_runs(const TestSettings& settings, const RunChoice& choice);

struct TestOptions {
  /// `artifacts` is the folder for all tests, and `timeout` is for one run.
  GameOptions game{};
  RunChoice only{};
  SnapshotMode snapshots = SnapshotMode::compare;
  /// Runs a failing case again, to give its findings their frames and causes.
  bool explain = false;
  /// Told an index into the test's cases before each run, and then each frame of that run.
  std::function<void(std::size_t)> on_run{};
  FrameObserver watch{};
};

}  // namespace retap
