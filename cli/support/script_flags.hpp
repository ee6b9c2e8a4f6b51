#pragma once

#include <string>
#include <vector>

#include "report/test_report.hpp"
#include "suite/suite.hpp"
#include "support/run_flags.hpp"

namespace retap {

/// The flags of an analysis that works on a script's tests.
struct ScriptFlags {
  std::string script;
  std::vector<std::string> filters;
  GameFlags game;
  bool json = false;
  bool checks_bindings = true;

  void declare(Flags& flags);

  /// Never empty. Throws `Error`.
  [[nodiscard]] std::vector<ScriptTest> tests(const Invocation& invocation) const;
  [[nodiscard]] GameOptions game_options(const Invocation& invocation) const;
};

Overrides overrides_of(const GameFlags& game, const Invocation& invocation);
/// How to start `retap COMMAND` again with the same game.
Rerun rerun_with(const GameFlags& game, const Invocation& invocation, const char* command);

}  // namespace retap
