#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "retap/fixed.hpp"
#include "retap/time.hpp"

namespace retap {

enum class OutputKind : std::uint8_t { rumble, force, led, speaker };

/// What a game sends to a player's device.
struct Output {
  OutputKind kind = OutputKind::rumble;
  int player = 1;
  /// rumble: the low and the high motor, 0 to 1. force: a constant force, -1 (left) to 1.
  /// led: red, green and blue, 0 to 1. speaker: the volume, 0 to 1.
  std::array<Fixed, 3> levels{};
  Micros duration{};    ///< rumble and force; 0 lasts until the next output of its kind
  std::string sound{};  ///< speaker: the game's own name for it

  friend bool operator==(const Output&, const Output&) = default;
};

/// Reads `rumble@2 0.5 1 for 200ms`, `force -0.3 for 1s`, `led 1 0 0` or `speaker 0.8 ding`.
/// Throws `Error`, with no place.
Output parse_output(std::string_view text);
std::string format_output(const Output& output);

}  // namespace retap
