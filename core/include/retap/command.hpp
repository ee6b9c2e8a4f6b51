#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace retap {

enum class CommandKind : std::uint8_t { push, pop, tag, untag, disable, enable, rebind, assign };

/// What a game asks of the core, for one player.
struct Command {
  CommandKind kind = CommandKind::push;
  /// A context; a tag; a control, an action or `all`; the action to rebind; the device to assign.
  std::string name;
  int player = 1;
  std::string from{};  ///< `rebind` only: the control that is bound now
  std::string to{};    ///< `rebind` only: the control that takes its place

  friend bool operator==(const Command&, const Command&) = default;
};

struct CommandResult {
  std::string refusal;                 ///< why nothing changed; empty if the command was obeyed
  std::vector<std::string> conflicts;  ///< `rebind` only: other actions that use the new control

  [[nodiscard]] bool obeyed() const { return refusal.empty(); }
};

/// Reads a command as a script writes it: `push menu@2`, `rebind jump pad.a to pad.b`,
/// `assign key2@2`. Throws `Error`, with no place.
Command parse_command(std::string_view text);
std::string format_command(const Command& command);

}  // namespace retap
