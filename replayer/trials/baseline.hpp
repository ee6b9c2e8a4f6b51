#pragma once

#include <string>
#include <vector>

#include "trials/trials.hpp"

namespace retap {

/// A passing test, made ready to have its inputs disturbed.
struct Baseline {
  std::optional<ScriptTest> test;  ///< empty if it cannot serve, and then the notes say why
  bool fails = false;              ///< as it stands
  std::vector<std::string> notes{};
  bool needs_its_take = false;  ///< it does not pass with lines in its place
};

/// Checks that the test passes, writes out its takes as lines, and makes each press and its release
/// one tap. Throws `Error`.
Baseline baseline_of(const ScriptTest& test, Trials& trials);

/// Gives the test a `run` line if its input now ends too soon for its expectations.
void cover_watched_times(ScriptTest& test, Trials& trials);

}  // namespace retap
