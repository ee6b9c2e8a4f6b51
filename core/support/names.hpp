#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "retap/control.hpp"

namespace retap {

/// `; did you mean "jump"?` for the nearest candidate, or nothing if there are none.
std::string did_you_mean(std::string_view name, std::span<const std::string> candidates);

/// Where `word` is among `choices`, in any letter case. Otherwise throws `Error`, with no place:
/// `unknown WHAT "word"; did you mean ...`.
std::size_t choice_index(std::string_view what, std::string_view word,
                         std::span<const std::string_view> choices);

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

/// `"jump"`, as messages show a user's word.
std::string in_quotes(std::string_view text);

/// The parts of `text` between its spaces and tabs.
std::vector<std::string_view> split_at_blanks(std::string_view text);

/// The one axis that a control means where only one fits: a single control is itself, and
/// `mouse.wheel` is `mouse.wheely`, the ordinary wheel. Empty for a stick and the like.
std::optional<ControlRef> single_axis(const ControlRef& control);

}  // namespace retap
