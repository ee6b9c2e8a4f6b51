#include "retap/command.hpp"

#include <array>

#include "retap/error.hpp"
#include "support/names.hpp"

namespace retap {
namespace {

// Both are in the order of `CommandKind`.
constexpr std::array<std::string_view, 8> kCommandVerbs{"push",    "pop",    "tag",    "untag",
                                                        "disable", "enable", "rebind", "assign"};
constexpr std::array<std::string_view, 8> kCommandOperands{"CONTEXT",
                                                           "CONTEXT",
                                                           "TAG",
                                                           "TAG",
                                                           "CONTROL|ACTION|all",
                                                           "CONTROL|ACTION|all",
                                                           "ACTION CONTROL to CONTROL",
                                                           "DEVICE@PLAYER"};

std::string known_control(std::string_view name) {
  if (!parse_control(name)) throw Error(unknown_control(name));
  return std::string(name);
}

}  // namespace

Command parse_command(std::string_view text) {
  const std::vector<std::string_view> words = split_at_blanks(text);
  if (words.empty()) throw Error("expected a command, such as \"push menu\"");
  const std::size_t verb = choice_index("command", words[0], kCommandVerbs);
  const auto kind = static_cast<CommandKind>(verb);

  const bool whole = kind == CommandKind::rebind ? words.size() == 5 && lower_case(words[3]) == "to"
                                                 : words.size() == 2;
  if (!whole || words[1].starts_with('@')) {
    throw Error("expected " + in_quotes(std::string(kCommandVerbs[verb]) + " " +
                                        std::string(kCommandOperands[verb])));
  }
  const auto [name, player] = split_player(words[1]);
  Command command{kind, std::string(name), player};
  if (kind == CommandKind::rebind) {
    command.from = known_control(words[2]);
    command.to = known_control(words[4]);
  }
  return command;
}

std::string format_command(const Command& command) {
  std::string text(kCommandVerbs.at(static_cast<std::size_t>(command.kind)));
  text += " " + with_player(command.name, command.player);
  if (command.kind == CommandKind::rebind) text += " " + command.from + " to " + command.to;
  return text;
}

}  // namespace retap
