#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "retap/control.hpp"
#include "support/text.hpp"

// The names of controls and players, beyond those in retap/control.hpp.
namespace retap {

/// Every control's name, on device 1.
std::vector<std::string> all_control_names();

/// The whole cause for a name that `parse_control` refused, with the nearest one offered.
std::string unknown_control(std::string_view name);

/// `parse_control`, but throws `Error`, with no place, for an unknown name.
ControlRef require_control(std::string_view name);

/// `down_right`, in lower case.
std::optional<Sector> parse_sector(std::string_view name);

/// Whether the control's four buttons have a name together, as `pad.dpad` and `joy.hat0` do.
bool is_named_dpad(const ControlRef& control);

/// `jump` for player 1, `jump@2` for player 2.
std::string with_player(std::string_view name, int player);

struct PlayerName {
  std::string_view name;
  int player = 1;
};

/// The reverse of `with_player`. Throws `Error` for a player out of range.
PlayerName split_player(std::string_view text);

/// The one axis that a control means where only one fits: a single control is itself, and
/// `mouse.wheel` is `mouse.wheely`, the ordinary wheel. Empty for a stick and the like.
std::optional<ControlRef> single_axis(const ControlRef& control);

}  // namespace retap
