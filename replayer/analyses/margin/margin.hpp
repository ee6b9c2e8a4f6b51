#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/progress.hpp"
#include "script/script.hpp"

namespace retap::inline analyses {

struct MarginOptions {
  GameOptions game{};
  Micros limit{500'000};  ///< how far to move a press each way
  Micros from{};          ///< only the presses in this span
  Micros to = kNever;
  ReportProgress progress = ignore_progress;
};

/// How far a press may move one way with the test still passing.
struct Leeway {
  Micros amount{};
  bool is_edge = false;  ///< the test fails beyond it; if not, the search went no further
};

struct RateMargin {
  Rate rate;  ///< at all of its phases
  Leeway early;
  Leeway late;
};

struct PressMargin {
  TimedLine press;
  std::vector<RateMargin> rates{};
};

struct TestMargins {
  const ScriptTest* test = nullptr;
  bool fails = false;  ///< with no press moved
  std::vector<PressMargin> presses{};
  std::vector<std::string> notes{};
};

/// Moves one press at a time, with its release. Throws `Error`, also if there is no press to move.
std::vector<TestMargins> find_margins(std::span<const ScriptTest> tests,
                                      const MarginOptions& options);

std::string format_margins(std::span<const TestMargins> margins);
std::string format_margins_json(std::span<const TestMargins> margins);

}  // namespace retap::inline analyses
