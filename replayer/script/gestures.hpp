#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "games/keymap.hpp"
#include "retap/bindings.hpp"
#include "text/input_step.hpp"

namespace retap::inline script {

/// What the hands do to press a control, type a character or fire a binding.
struct Gesture {
  std::vector<std::pair<Micros, InputStep>> steps{};  ///< in order, from its start
  std::vector<InputStep> releases{};                  ///< of what is down after them
  Micros charge{};                                    ///< how long that must stay down
  Micros shorter_than = kNever;                       ///< and how long it may

  [[nodiscard]] Micros last_press() const { return steps.back().first; }

  /// `wanted`, or a longer or shorter time where the binding would not fire with that.
  [[nodiscard]] Micros hold_for(Micros wanted) const;
};

Gesture gesture_of(const ControlRef& control);

/// On the US layout, with or without Shift.
bool has_key(char character);
Gesture gesture_of(char character);
/// On the keymap's layout. Throws `Error` if that has no keys for it.
Gesture gesture_of(char character, const Keymap& keymap);

/// `direction` is for a binding of an axis. Empty if the binding cannot go that way. Throws `Error`
/// for a gesture that is past a limit.
std::optional<Gesture> gesture_of(const Binding& binding, ActionType type,
                                  std::optional<Sector> direction);

}  // namespace retap::inline script
