#include <cstdio>

#include "base/output_file.hpp"
#include "commands/subcommands.hpp"
#include "export/exporter.hpp"
#include "support/run_flags.hpp"
#include "support/take_flags.hpp"

namespace retap::inline cli {
namespace {

struct ExportFlags {
  std::string file;
  InputFlags input;
  ExportOptions how;
  std::string output;
  bool force = false;
};

ExitStatus export_file(ExportFlags& options) {
  options.input.note_inputs({options.file});
  const auto file =
      open_output(options.output == "-" ? "" : options.output, FileRole::exported, options.force);
  const auto emit = [&](std::string_view text) {
    if (file) return file->write(text);
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size())
      cannot_write("standard output");
  };
  options.how.open = options.input.open_options();
  const std::vector<std::string> left_out = export_take(options.file, options.how, emit);
  if (file) file->commit();
  for (const std::string& what : left_out) tell_user("left out " + what);
  return kFine;
}

CommandBody declare_export(Flags& flags) {
  const auto options = std::make_shared<ExportFlags>();
  flags.required("FILE", options->file, "A take, or any file that import reads");
  flags.option("--format", "FORMAT", options->how.format,
               "text (the default), csv, jsonl or evemu");
  flags.option("--device", "DEVICE", options->how.device,
               "The one device that evemu holds; by default, the one with the most samples");
  options->input.declare(flags);
  flags.option("-o,--output", "FILE", options->output, "In place of standard output");
  flags.flag("--force", options->force, "Replace that file even if it is a take or a script");
  return [options](const Invocation&) { return export_file(*options); };
}

}  // namespace

Subcommand export_command() {
  return {"export", "Write a take as text, CSV, JSON Lines or an evemu log",
          "retap export bug.take --format csv -o bug.csv", declare_export};
}

}  // namespace retap::inline cli
