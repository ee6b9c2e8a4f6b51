#include <functional>
#include <memory>

#include "commands/subcommands.hpp"
#include "live/capture.hpp"
#include "support/live_line.hpp"
#include "support/source_flags.hpp"
#include "take/take_writer.hpp"

namespace retap {
namespace {

struct RecordArguments {
  std::string output;
  bool force = false;
  std::optional<Micros> duration;
  SourceFlags source;
};

ExitStatus record_devices(const RecordArguments& arguments) {
  LiveLine line;
  // The devices come first: if they fail, no file has been made or replaced.
  const auto source = arguments.source.open(false, line.teller());
  const auto take = create_live_take(arguments.output, arguments.force);
  line.begin(source->header(), arguments.output);
  const Micros length =
      capture(*source, *take, arguments.duration, std::bind_front(&LiveLine::show, &line));
  line.end(arguments.output, length);
  return kFine;
}

CommandBody declare_record(Flags& flags) {
  const auto arguments = std::make_shared<RecordArguments>();
  flags.required("-o,--output", arguments->output, "The take to write");
  flags.flag("--force", arguments->force, "Replace the take if it exists");
  flags.time("--duration", arguments->duration, "Stop after this long, not only at Ctrl-C");
  arguments->source.declare(flags);
  return [arguments](const Invocation&) { return record_devices(*arguments); };
}

}  // namespace

Subcommand record_command() {
  return {"record", "Capture pads, keyboard and mouse into a take", "retap record -o jump.take",
          declare_record};
}

}  // namespace retap
