#pragma once

#include <optional>
#include <string>

#include "script/script.hpp"

namespace retap {

/// Keeps a game that quits by itself from passing a test that it never got through.
class EarlyEnd {
 public:
  void add(const TraceFrame& frame);

  /// After the run, with what is left of its feed. Gives a note if the game quit, and nothing if it
  /// did not or the test asks for `exit.status`. Throws `RunFailure` if the test was cut short.
  [[nodiscard]] std::optional<std::string> judge(const ScriptTest& test, const RunSummary& summary,
                                                 Feed& feed) const;

 private:
  std::optional<double> exit_status_;
};

}  // namespace retap
