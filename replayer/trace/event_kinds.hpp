#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "retap/trace.hpp"

namespace retap {

/// The stage of what retap itself sees in an SDL game's picture.
inline constexpr std::string_view kScreenStage = "screen";

inline bool is_press(const TraceEvent& event) {
  // The Up arrow is `key.up`, and its release is `key.up.up`.
  return event.stage == "input" &&
         (!event.name.ends_with(".up") || std::ranges::count(event.name, '.') == 1);
}

/// Whether a device did it, and so it is the same whatever the game or the bindings make of it.
inline bool is_from_device(const TraceEvent& event) {
  return event.stage == "input" || event.stage == "device";
}

/// Whether the game reported it. A drop is no such event, whoever gave its reason.
inline bool is_from_game(const TraceEvent& event) {
  constexpr std::array<std::string_view, 5> kOwnStages{"action", "drop", "rebind", "conflict",
                                                       kScreenStage};
  return !is_from_device(event) && std::ranges::count(kOwnStages, event.stage) == 0;
}

inline bool closes_action(const TraceEvent& event) {
  const std::string_view name = std::string_view(event.name).substr(0, event.name.rfind('@'));
  return event.stage == "action" && (name.ends_with(".end") || name.ends_with(".cancel"));
}

}  // namespace retap
