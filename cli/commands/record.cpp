#include <fmt/format.h>

#include <functional>
#include <limits>
#include <memory>

#include "base/output_file.hpp"
#include "commands/subcommands.hpp"
#include "feeds/live/record_game.hpp"
#include "games/run_game.hpp"
#include "live/live_source.hpp"
#include "summary/take_summary.hpp"
#include "support/names.hpp"
#include "support/progress.hpp"
#include "support/run_flags.hpp"
#include "support/take_flags.hpp"
#include "take/take_writer.hpp"
#include "trace/format.hpp"

namespace retap::inline cli {
namespace {

struct RecordArguments {
  std::string output;
  bool force = false;
  std::optional<Micros> duration;
  SourceFlags source;
  GameFlags game;
  std::string rate = "60hz";
  std::string bookmark = "key.f9";
  std::optional<Micros> checkpoint_every;
  int seed = 1;
  bool json = false;
};

/// A live take that shows on the live line as it grows.
class ShownTake final : public RecordSink {
 public:
  ShownTake(const RecordArguments& arguments, const TakeHeader& header, LiveLine& line)
      : path_(arguments.output),
        take_(create_live_take(path_, arguments.force)),
        counted_(take_.get()),
        line_(&line) {
    line.begin(header, path_);
  }

  void write(const TakeHeader& header, std::span<const Record> records) override {
    counted_.write(header, records);
    if (!records.empty()) line_->show(header, records, records.back().time);
  }

  void finish(const TakeHeader& header, Micros end_time) override {
    counted_.finish(header, end_time);
    if (const TakeSummary& summary = counted_.summary(); summary.thumbnails > 0) {
      line_->say(fmt::format("the take holds {}, drawn by {}", thumbnail_words(summary),
                             fmt::join(summary.renderers, " and ")));
    }
    line_->end(path_, end_time);
  }

 private:
  std::string path_;
  std::unique_ptr<RecordSink> take_;
  Summariser counted_;
  LiveLine* line_;
};

ExitStatus record_with_game(const RecordArguments& arguments, RunSpec spec) {
  spec.rate = parse_rate(arguments.rate);
  spec.setup.seed = arguments.seed;
  PlayOptions options{.duration = arguments.duration};
  options.checkpoint_every = arguments.checkpoint_every.value_or(options.checkpoint_every);
  const std::optional<ControlRef> button = parse_control(arguments.bookmark);
  if (!button) throw Error("--bookmark: " + unknown_control(arguments.bookmark));
  if (control_type(button->parts[0]) == ControlType::relative) {
    throw Error("--bookmark: " + control_name(*button) + " is movement, not a button");
  }
  options.bookmark_button = button;

  LiveLine line;
  const auto source = arguments.source.open(true, line.warner());
  const RunSummary summary = record_play(
      spec, options, *source,
      [&](const TakeHeader& header) {
        return std::make_unique<ShownTake>(arguments, header, line);
      },
      [&](const TraceFrame& frame) {
        if (!arguments.json) return;
        fmt::print("{}", format_frame_json(frame));
        std::fflush(stdout);
      });
  if (summary.pace.is_own()) line.say("the game ran " + format_pace(summary.pace));
  return kFine;
}

ExitStatus record_devices(const RecordArguments& arguments) {
  LiveLine line;
  // The devices come first: if they fail, no file has been made or replaced.
  const auto source = arguments.source.open(false, line.warner());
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
  flags.span("--duration", arguments->duration, "Stop after this long, not only at Ctrl-C");
  arguments->source.declare(flags);
  arguments->game.declare(flags);
  flags.option("--rate", "RATE", arguments->rate, "The game's frame rate; 60hz by default");
  flags.number("--seed", arguments->seed, 0, std::numeric_limits<int>::max(),
               "For the game's random numbers; 1 by default");
  flags.option("--bookmark", "BUTTON", arguments->bookmark,
               "Marks a moment of the game in the take; key.f9 by default");
  flags.time("--checkpoint-every", arguments->checkpoint_every,
             "How often a game that can save is asked to; 10s by default");
  flags.flag("--json", arguments->json, "Print the game's trace as JSON Lines");
  return [arguments](const Invocation& invocation) {
    const RunSpec spec = arguments->game.spec(invocation);
    arguments->source.note_inputs();
    check_output(arguments->output, FileRole::take, arguments->force);
    if (arguments->json && is_standard_output(arguments->output)) {
      throw Error("the take and --json cannot both go to standard output");
    }
    return !spec.game.exists() ? record_devices(*arguments) : record_with_game(*arguments, spec);
  };
}

}  // namespace

Subcommand record_command() {
  return {"record", "Capture pads, keyboard and mouse into a take, alone or as a game is played",
          "retap record -o jump.take --game platformer", declare_record, true};
}

}  // namespace retap::inline cli
