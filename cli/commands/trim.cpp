#include "edit/trim.hpp"

#include "commands/subcommands.hpp"
#include "support/take_flags.hpp"

namespace retap::inline cli {
namespace {

struct TrimFlags {
  std::string file;
  std::optional<Micros> from;
  std::optional<Micros> to;
  InputFlags input;
  NewTakeFlags take;
};

ExitStatus trim_file(const TrimFlags& options) {
  if (!options.from && !options.to) throw Error("say what to keep, with --from, --to or both");
  const TrimSpan span{options.from.value_or(Micros{0}), options.to.value_or(kNever)};
  options.input.note_inputs({options.file});
  options.take.report(options.take.write([&](RecordSink& sink) {
    trim_take(options.file, options.input.open_options(), span, sink);
  }));
  return kFine;
}

CommandBody declare_trim(Flags& flags) {
  const auto options = std::make_shared<TrimFlags>();
  flags.required("FILE", options->file, "A take, or any file that import reads");
  flags.time("--from", options->from, "Becomes time 0; what is held then is still held");
  flags.time("--to", options->to, "The first time that is left out");
  options->input.declare(flags);
  options->take.declare(flags);
  return [options](const Invocation&) { return trim_file(*options); };
}

}  // namespace

Subcommand trim_command() {
  return {"trim", "Keep a part of a take", "retap trim long.take --from 7:10 --to 7:15 -o bug.take",
          declare_trim};
}

}  // namespace retap::inline cli
