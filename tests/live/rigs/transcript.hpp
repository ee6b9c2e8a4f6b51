#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/record.hpp"

namespace retap::test {

using Lines = std::vector<std::string>;

/// A whole recording, in memory.
struct Recorded {
  TakeHeader header;
  std::vector<Record> records;

  /// In the source's own terms: `pad BTN_SOUTH 1`, `state pad ABS_X 7`, `plug pad2`.
  [[nodiscard]] Lines raw() const;
  /// As a game gets it: `pad.a 1`, `pad.lefty -0.5`, `repeat key.w`, `unplug pad`, `blur`.
  [[nodiscard]] Lines decoded() const;
};

/// Throws `Error` if the take is not whole.
Recorded read_recorded(const std::string& path);

Lines without_repeats(Lines lines);

}  // namespace retap::test
