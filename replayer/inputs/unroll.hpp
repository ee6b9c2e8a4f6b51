#pragma once

#include <functional>
#include <optional>

#include "script/script.hpp"

namespace retap {

/// The test as it would be if it played its take from the start, with no checkpoint.
ScriptTest without_restore(ScriptTest test);

/// Whether a test does what it should.
using TestCheck = std::function<bool(const ScriptTest&)>;

/// Writes out the test's `play` lines as inputs, with their takes' seed and settings, and leaves
/// out the rate `recorded`. Offers ever more exact versions, from buttons alone to each report of
/// each axis, until `accept` takes one. Returns whether it did. Throws `Error`.
bool unroll(const ScriptTest& test, const TestCheck& accept);

/// Whether this is the line by which an unrolled test keeps a take's date and bindings.
bool plays_only_setup(const TimedLine& line);

}  // namespace retap
