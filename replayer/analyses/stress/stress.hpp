#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analyses/stress/faults.hpp"
#include "base/progress.hpp"
#include "suite/report/report.hpp"

namespace retap::inline analyses {

struct StressOptions {
  GameOptions game{};
  std::vector<FaultKind> kinds{};  ///< empty for all
  int first_seed = 1;
  int seeds = 20;        ///< for each kind
  std::string output{};  ///< where the failures' script will be saved, if anywhere
  ReportProgress progress = ignore_progress;
};

struct StressFailure {
  int seed = 0;
  std::vector<std::string> faults;  ///< those of the seed that the failure needs, in words
  ScriptTest test;                  ///< with them written in
  Finding finding;
};

/// How a test fared under one kind of fault. The first failure ends the tries.
struct StressResult {
  FaultKind kind = FaultKind::jitter;
  int passed = 0;
  int inconclusive = 0;
  std::optional<StressFailure> failure{};
};

struct StressedTest {
  const ScriptTest* test = nullptr;
  bool fails = false;  ///< with no fault
  std::vector<StressResult> results{};
  std::vector<std::string> notes{};
  bool needs_its_take = false;  ///< so that it could be given no fault
};

/// Throws `Error`, also if no test could be given a fault.
std::vector<StressedTest> stress(std::span<const ScriptTest> tests, const StressOptions& options);

/// False too where a test, or a kind of fault that applies to it, could not be judged.
bool withstood(const StressedTest& test);

/// A test for each failure, to be saved as `output`. Empty if there is none.
std::string failures_script(std::span<const StressedTest> tests, const std::string& output);
std::string format_stress(std::span<const StressedTest> tests, const Rerun& rerun);
std::string format_stress_json(std::span<const StressedTest> tests, const Rerun& rerun);

}  // namespace retap::inline analyses
