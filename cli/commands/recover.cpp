#include <fmt/core.h>

#include "base/command_files.hpp"
#include "commands/subcommands.hpp"
#include "summary/take_summary.hpp"
#include "support/take_flags.hpp"

namespace retap::inline cli {
namespace {

struct RecoverFlags {
  std::string file;
  NewTakeFlags take;
};

ExitStatus recover_file(const RecoverFlags& options) {
  note_converted_input(options.file);
  Salvage salvage;
  const TakeSummary written =
      options.take.write([&](RecordSink& sink) { salvage = salvage_take(options.file, sink); });
  if (options.take.json) {
    fmt::print(options.take.report_stream(), "{}", format_salvage_json(written, salvage));
  } else {
    options.take.report(written);
    fmt::print(options.take.report_stream(), "{}", format_salvage(salvage));
  }
  return kFine;
}

CommandBody declare_recover(Flags& flags) {
  const auto options = std::make_shared<RecoverFlags>();
  flags.required("FILE", options->file, "A take that is cut or corrupt");
  options->take.declare(flags);
  return [options](const Invocation&) { return recover_file(*options); };
}

}  // namespace

Subcommand recover_command() {
  return {"recover", "Save what is whole of a cut or corrupt take",
          "retap recover crashed.take -o saved.take", declare_recover};
}

}  // namespace retap::inline cli
