// Commands, outputs and drop reasons, as scripts and traces write them.

#include <array>

#include "retap/command.hpp"
#include "retap/error.hpp"
#include "retap/event.hpp"
#include "retap/output.hpp"
#include "support/names.hpp"
#include "support/numbers.hpp"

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

struct OutputForm {
  std::size_t levels;
  Fixed lowest;
  bool timed;
  std::string_view usage;
};

// Both are in the order of `OutputKind`.
constexpr std::array<std::string_view, 4> kOutputNames{"rumble", "force", "led", "speaker"};
constexpr std::array<OutputForm, 4> kOutputForms{{
    {2, {}, true, "rumble LOW HIGH [for TIME]"},
    {1, Fixed::from_int(-1), true, "force LEVEL [for TIME]"},
    {3, {}, false, "led RED GREEN BLUE"},
    {1, {}, false, "speaker VOLUME [SOUND]"},
}};

Fixed parse_level(std::string_view word, const OutputForm& form) {
  const std::optional<Fixed> level = parse_fixed(word);
  if (level && *level >= form.lowest && *level <= Fixed::from_int(1)) return *level;
  throw Error("expected a level from " + format_fixed(form.lowest) + " to 1 in " +
              in_quotes(form.usage) + ", not " + in_quotes(word));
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
    command.from = words[2];
    command.to = words[4];
    require_control(command.from);
    require_control(command.to);
  }
  return command;
}

std::string format_command(const Command& command) {
  std::string text(kCommandVerbs.at(static_cast<std::size_t>(command.kind)));
  text += " " + with_player(command.name, command.player);
  if (command.kind == CommandKind::rebind) text += " " + command.from + " to " + command.to;
  return text;
}

Output parse_output(std::string_view text) {
  const std::vector<std::string_view> words = split_at_blanks(text);
  if (words.empty()) throw Error("expected an output, such as \"rumble 0.5 1 for 200ms\"");
  const auto [name, player] = split_player(words[0]);
  const std::size_t kind = choice_index("output", name, kOutputNames);
  const OutputForm& form = kOutputForms[kind];
  if (words.size() <= form.levels) throw Error("expected " + in_quotes(form.usage));

  Output output{static_cast<OutputKind>(kind), player};
  for (std::size_t i = 0; i < form.levels; ++i) output.levels[i] = parse_level(words[1 + i], form);

  const auto rest = std::span(words).subspan(1 + form.levels);
  if (rest.empty()) return output;
  if (output.kind == OutputKind::speaker) {
    output.sound.assign(rest.front().data(), rest.back().data() + rest.back().size());
    return output;
  }
  const bool timed = form.timed && rest.size() == 2 && lower_case(rest[0]) == "for";
  const std::optional<Micros> duration = timed ? parse_time(rest[1]) : std::nullopt;
  if (!duration) throw Error("expected " + in_quotes(form.usage));
  output.duration = *duration;
  return output;
}

std::string format_output(const Output& output) {
  const auto kind = static_cast<std::size_t>(output.kind);
  const OutputForm& form = kOutputForms.at(kind);
  std::string text = with_player(kOutputNames[kind], output.player);
  for (std::size_t i = 0; i < form.levels; ++i) text += " " + format_fixed(output.levels[i]);
  if (form.timed && output.duration != Micros{}) text += " for " + format_time(output.duration);
  if (output.kind == OutputKind::speaker && !output.sound.empty()) text += " " + output.sound;
  return text;
}

std::string_view reason_name(DropReason reason) {
  constexpr std::array<std::string_view, 8> kNames{"",        "disabled", "shadowed", "blocked",
                                                   "expired", "replaced", "unbound",  "lost"};
  return kNames.at(static_cast<std::size_t>(reason));
}

}  // namespace retap
