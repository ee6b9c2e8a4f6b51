#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "retap/time.hpp"

namespace retap {

/// What a game saved, and how far it had pulled its input by then.
struct Checkpoint {
  Micros pulled{};
  std::string bytes;
};

/// As a take keeps one that was made at `time`: how long before that `pulled` was, in decimal
/// microseconds, then a line feed and the bytes.
std::string format_checkpoint(const Checkpoint& checkpoint, Micros time);
std::optional<Checkpoint> parse_checkpoint(std::string_view text, Micros time);

}  // namespace retap
