#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "games/process_end.hpp"

namespace retap {

struct ToolResult {
  ProcessEnd end;
  /// The last lines, indented and fit for a terminal, each after a line end.
  std::string ending;
};

/// Runs a program in `folder`, with the user's own home, but without the variables that would lead
/// git to another repository. Nothing that it starts outlives it. Throws `Error` once
/// `StopSignals` has received one. `on_line` is given both of its output streams.
ToolResult run_tool(const std::vector<std::string>& words, const std::string& folder,
                    const std::function<void(std::string_view)>& on_line = {});

}  // namespace retap
