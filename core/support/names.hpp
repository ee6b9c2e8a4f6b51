#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace retap {

/// `; did you mean "jump"?` for the nearest candidate, or nothing if there are none.
std::string did_you_mean(std::string_view name, std::span<const std::string> candidates);

/// Every control's name, on device 1.
std::vector<std::string> all_control_names();

/// The whole cause for a name that `parse_control` refused, with the nearest one offered.
std::string unknown_control(std::string_view name);

/// `jump` for player 1, `jump@2` for player 2.
std::string with_player(std::string_view name, int player);

struct PlayerName {
  std::string_view name;
  int player = 1;
};

/// The reverse of `with_player`. Throws `Error` for a player out of range.
PlayerName split_player(std::string_view text);

/// ASCII only, whatever the locale.
std::string lower_case(std::string_view text);

}  // namespace retap
