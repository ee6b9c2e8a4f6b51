#pragma once

#include <functional>
#include <vector>

#include "script/script.hpp"

namespace retap::inline analyses {

/// The test as it would be if it played its take from the start, with no checkpoint.
ScriptTest without_restore(ScriptTest test);

/// Whether a test does what it should.
using TestCheck = std::function<bool(const ScriptTest&)>;

struct UnrollOptions {
  bool keeps_axes = false;  ///< else the first version has the buttons alone
  /// When the game reached each sync point of the takes, in order. Else as in the takes.
  std::vector<Micros> syncs{};
};

/// Writes out the test's `play` lines as inputs, with their takes' seed and settings, and leaves
/// out the rate `recorded`. Offers ever more exact versions, up to each report of each axis, until
/// `accept` takes one. Returns whether it did. Throws `Error`.
bool unroll(const ScriptTest& test, const TestCheck& accept, const UnrollOptions& options = {});

/// When the takes that the test plays have their sync points, on the test's clock.
std::vector<Micros> sync_times(const ScriptTest& test);

/// Whether `play … from` would put commands in place of presses that change the context.
bool cut_enters_contexts(const ScriptTest& test);

/// Whether this is the line by which an unrolled test keeps a take's date and bindings.
bool plays_only_setup(const TimedLine& line);

}  // namespace retap::inline analyses
