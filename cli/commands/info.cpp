#include <fmt/core.h>

#include <filesystem>

#include "base/json.hpp"
#include "base/quoting.hpp"
#include "base/wording.hpp"
#include "commands/subcommands.hpp"
#include "games/program_check.hpp"
#include "probes/listing.hpp"
#include "support/take_flags.hpp"

namespace retap::inline cli {
namespace {

struct InfoFlags {
  std::string file;
  InputFlags input;
  std::optional<std::string> probes;
  bool json = false;
};

ExitStatus print_probes(const InfoFlags& options) {
  const std::string on_path = find_program({.words = {options.file}});
  const bool is_file = std::filesystem::exists(options.file) || on_path.empty();
  Json list = Json::array();
  std::vector<TableRow> rows;
  for (const ProbeOffer& offer : list_probes(is_file ? options.file : on_path, *options.probes)) {
    list.push_back({{"probe", offer.words}, {"type", offer.type}, {"source", offer.source}});
    rows.push_back({printable(offer.words), printable(offer.type), offer.source});
  }
  fmt::print("{}", options.json ? Json{{"probes", list}}.line() : format_table(rows));
  return kFine;
}

ExitStatus print_info(const InfoFlags& options) {
  if (options.probes) return print_probes(options);
  const TakeSummary summary = summarise(options.file, options.input.open_options());
  fmt::print("{}", options.json ? format_summary_json(summary) : summary_table(summary));
  if (summary.damage) throw Error(*summary.damage);
  return kFine;
}

CommandBody declare_info(Flags& flags) {
  const auto options = std::make_shared<InfoFlags>();
  flags.required("FILE", options->file, "A take, or any file that import reads");
  options->input.declare(flags);
  flags.option("--probes", "TEXT", options->probes,
               "FILE is a program or a library: list what can be probed with TEXT in its name");
  flags.flag("--json", options->json, "Print JSON");
  return [options](const Invocation&) { return print_info(*options); };
}

}  // namespace

Subcommand info_command() {
  return {"info", "Say what a take holds, and whether it is whole", "retap info bug.take",
          declare_info};
}

}  // namespace retap::inline cli
