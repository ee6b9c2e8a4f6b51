#include "determinism/checks_report.hpp"

#include <fmt/core.h>

#include "trace/trace_text.hpp"

namespace retap {

std::vector<std::string> describe_checks(const ReplayChecks& checks, bool twice) {
  std::vector<std::string> found;
  const RunSummary& run = checks.summary;
  if (run.pace.is_own()) found.push_back("the game paced itself: " + format_pace(run.pace));
  if (run.unplayed_press) found.push_back(format_quit(run));
  if (checks.from_play) {
    found.push_back("the replay leaves the recorded play: " + format_divergence(*checks.from_play));
  } else if (checks.frames_compared == 0) {
    found.emplace_back("the take holds no frame's hash, so nothing was compared");
  } else if (checks.frames_compared) {
    found.push_back(fmt::format("all {} frames match the recorded play", *checks.frames_compared));
  }
  if (checks.from_first_run) {
    found.push_back("the game is not deterministic: " + format_divergence(*checks.from_first_run));
  } else if (twice) {
    found.push_back(fmt::format("a second run gave the same {} frames", run.frames));
  }
  return found;
}

}  // namespace retap
