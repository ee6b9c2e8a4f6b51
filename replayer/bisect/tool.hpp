#pragma once

#include <string>
#include <vector>

#include "games/process_end.hpp"

namespace retap {

struct ToolResult {
  ProcessEnd end;
  std::string output;  ///< both streams; of a long one, the end

  /// The last lines, indented and fit for a terminal, each after a line end.
  std::string ending;
};

/// Runs a program in `folder`, with the user's own home, but without the variables that would lead
/// git to another repository. Nothing that it starts outlives it. Throws `Error` once
/// `StopSignals` has received one.
ToolResult run_tool(const std::vector<std::string>& words, const std::string& folder);

}  // namespace retap
