#include <fmt/core.h>

#include "commands/subcommands.hpp"
#include "support/take_flags.hpp"

namespace retap::inline cli {
namespace {

struct InfoFlags {
  std::string file;
  InputFlags input;
  bool json = false;
};

ExitStatus print_info(const InfoFlags& options) {
  const TakeSummary summary = summarise(options.file, options.input.open_options());
  fmt::print("{}", options.json ? format_summary_json(summary) : summary_table(summary));
  if (summary.damage) throw Error(*summary.damage);
  return kFine;
}

CommandBody declare_info(Flags& flags) {
  const auto options = std::make_shared<InfoFlags>();
  flags.required("FILE", options->file, "A take, or any file that import reads");
  options->input.declare(flags);
  flags.flag("--json", options->json, "Print JSON");
  return [options](const Invocation&) { return print_info(*options); };
}

}  // namespace

Subcommand info_command() {
  return {"info", "Say what a take holds, and whether it is whole", "retap info bug.take",
          declare_info};
}

}  // namespace retap::inline cli
