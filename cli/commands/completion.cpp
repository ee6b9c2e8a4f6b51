#include <fmt/format.h>

#include "commands/subcommands.hpp"

namespace retap::inline cli {
namespace {

/// Where it offers nothing, the shell offers file names.
constexpr std::string_view kCompletion = R"(_retap() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} choices=
  if ((COMP_CWORD == 1)); then
    choices='--help --version {commands}'
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{flags}    esac
  else
    case ${{COMP_WORDS[COMP_CWORD - 1]}} in
      --rate | --rates) choices='30hz 60hz 120hz 144hz 240hz recorded' ;;
      --sampler) choices='timed latched polled' ;;
      --format) choices='text csv jsonl evemu' ;;
    esac
  fi
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}}
complete -o default -F _retap retap
)";

ExitStatus print_completion(const Invocation& /*invocation*/) {
  std::vector<std::string> names;
  std::string flags;
  for (const Subcommand& command : subcommands()) {
    names.emplace_back(command.name);
    flags += fmt::format("      {}) choices='{}' ;;\n", command.name,
                         fmt::join(long_flags_of(command), " "));
  }
  fmt::print(kCompletion, fmt::arg("commands", fmt::join(names, " ")), fmt::arg("flags", flags));
  return kFine;
}

}  // namespace

Subcommand completion_command() {
  return {"completion", "Print shell completion for bash, or for zsh after bashcompinit",
          "source <(retap completion)", [](Flags&) -> CommandBody { return print_completion; }};
}

}  // namespace retap::inline cli
