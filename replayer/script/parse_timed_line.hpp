#pragma once

#include "script/phrases.hpp"
#include "script/script.hpp"

namespace retap {

/// What a test's earlier lines mean for its next.
struct LinesAbove {
  Moment last{};  ///< what `at +D` and a `wait` count from
  WaitNames waits{};
};

/// These read what follows `at` and `wait`. They throw `Error`, with no place.
TimedLine read_at_line(WordCursor& words, const LinesAbove& above, const std::string& folder);
TimedLine read_wait_line(WordCursor& words, const LinesAbove& above);

}  // namespace retap
