#include "commands/subcommands.hpp"
#include "edit/merge.hpp"
#include "model/record.hpp"
#include "support/take_flags.hpp"

namespace retap::inline cli {
namespace {

struct ImportFlags {
  std::vector<std::string> files;
  InputFlags input;
  NewTakeFlags take;
};

ExitStatus import_files(const ImportFlags& options) {
  options.input.note_inputs(options.files);
  options.take.report(options.take.write([&](RecordSink& sink) {
    copy_records(*open_merged(options.files, options.input.open_options()), sink);
  }));
  return kFine;
}

CommandBody declare_import(Flags& flags) {
  const auto options = std::make_shared<ImportFlags>();
  flags.required("FILE", options->files,
                 "Text, CSV, or an evemu, evtest, libinput or getevent log; several make one take");
  options->input.declare(flags);
  options->take.declare(flags);
  return [options](const Invocation&) { return import_files(*options); };
}

}  // namespace

Subcommand import_command() {
  return {"import", "Make a take from logs or text",
          "retap import pad.evemu keys.evemu -o bug.take", declare_import};
}

}  // namespace retap::inline cli
