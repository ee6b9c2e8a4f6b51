#pragma once

#include "script/phrases.hpp"

namespace retap {

/// Reads a whole line that starts with `expect`, `require` or `on`. Throws `Error`, with no place.
Expectation read_expectation(WordCursor& words, const WaitNames& waits);

}  // namespace retap
