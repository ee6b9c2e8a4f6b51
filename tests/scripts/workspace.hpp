#pragma once

#include <initializer_list>
#include <string>

#include "support/scratch.hpp"

namespace retap::test {

/// A script, or part of one, and what `retap test` must say of it.
struct ScriptCase {
  const char* lines;
  const char* says = "";
};

using ScriptCases = std::initializer_list<ScriptCase>;

/// A scratch folder that holds this suite's bindings.toml. Its `test` knows the games of games/.
class Workspace : public Scratch {
 public:
  Workspace();

  /// Saves the script as a.retap, and runs it.
  Outcome test(const std::string& script, const std::string& flags = "") const;

  /// Runs each case's lines after `head`. What it says of bad input must be on standard error.
  void expect_all(int status, const std::string& head, ScriptCases cases) const;
};

/// `says` is looked for in standard output, or in standard error if the status is 2.
void expect_outcome(const Outcome& outcome, int status, const std::string& says = "");

/// The command in the report's first row with this label.
std::string command_in(const std::string& report, const std::string& label);

/// Lines 1 and 2 of most scripts here.
inline const std::string kTestHead = "bindings bindings.toml\ntest t\n";

}  // namespace retap::test
