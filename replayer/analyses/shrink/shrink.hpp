#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/progress.hpp"
#include "suite/verdict.hpp"

namespace retap::inline analyses {

/// A game with which the shrunk test must pass.
struct GoodBuild {
  GameSpec game;
  /// Settings that it runs without, if it is the test's own game.
  Settings faulty_settings{};
};

struct ShrinkOptions {
  GameOptions game{};
  std::string output;  ///< where the script will be saved, which its paths start from
  std::optional<GoodBuild> good{};
  ReportProgress progress = ignore_progress;
};

struct Shrunk {
  std::string script;
  ScriptTest test;  ///< as `script` reads back
  Finding finding;  ///< of running that
  std::int64_t inputs = 0;
  std::int64_t samples_before = 0;  ///< in one run of the test as it was given
  std::int64_t samples_after = 0;
  std::int64_t samples_played = 0;  ///< in all the runs that shrinking took
  std::int64_t runs = 0;
  std::vector<std::string> notes{};
};

/// Shrinks the first of the tests that fails. Throws `Error` if none does.
Shrunk shrink(std::span<const ScriptTest> tests, const ShrinkOptions& options);

std::string format_shrunk(const Shrunk& shrunk, const std::string& output);
std::string format_shrunk_json(const Shrunk& shrunk, const std::string& output);

}  // namespace retap::inline analyses
