#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/quoting.hpp"
#include "retap/sample.hpp"

namespace retap::inline take {

enum class InputVerb : std::uint8_t {
  press,
  release,
  tap,
  repeat,
  move_to,
  move_by,
  plug,
  unplug,
  battery,
  blur,
  focus
};

/// What follows `at TIME` on a line of input.
struct InputStep {
  InputVerb verb = InputVerb::press;
  ControlRef control{};            ///< for a device's verbs, only `control.device`
  std::array<Fixed, 4> amounts{};  ///< where to, how far, or the battery's percent
  Micros duration{};               ///< a tap's `for`, a move's `over`

  friend bool operator==(const InputStep&, const InputStep&) = default;
};

/// Empty if the first word is no verb of input. Throws `Error`, with no place, if the rest is
/// wrong.
std::optional<InputStep> parse_input_step(std::span<const Word> words);
std::string format_input_step(const InputStep& step);

}  // namespace retap::inline take
