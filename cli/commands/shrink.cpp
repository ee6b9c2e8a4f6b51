#include "analyses/shrink/shrink.hpp"

#include <fmt/core.h>

#include <memory>

#include "base/output_file.hpp"
#include "commands/subcommands.hpp"
#include "suite/suite.hpp"
#include "support/progress.hpp"
#include "support/run_flags.hpp"

namespace retap::inline cli {
namespace {

struct ShrinkArguments {
  ScriptFlags script;
  std::string output;
  std::string passes_with;
  bool force = false;
};

ExitStatus shrink_script(const ShrinkArguments& arguments, const Invocation& invocation) {
  const std::vector<ScriptTest> tests = arguments.script.tests(invocation);
  ProgressBar bar;
  ShrinkOptions options{
      arguments.script.game_options(invocation), arguments.output, {}, bar.reporter()};
  if (!arguments.passes_with.empty()) {
    options.good = {parse_game_flag(arguments.passes_with),
                    parse_settings(arguments.script.game.settings)};
    note_inputs_of(options.good->game);
  }
  OutputFile script(arguments.output, FileRole::script, arguments.force);
  const Shrunk shrunk = shrink(tests, options);
  bar.clear();
  script.commit(shrunk.script);
  fmt::print("{}", arguments.script.json ? format_shrunk_json(shrunk, arguments.output)
                                         : format_shrunk(shrunk, arguments.output));
  return kFine;
}

CommandBody declare_shrink(Flags& flags) {
  const auto arguments = std::make_shared<ShrinkArguments>();
  arguments->script.declare(flags);
  flags.required("-o,--output", arguments->output, "The script to write");
  flags.flag("--force", arguments->force, "Replace it if it exists");
  flags.option("--passes-with", "GAME", arguments->passes_with,
               "A good build, named as for --game, with which the result must pass");
  return
      [arguments](const Invocation& invocation) { return shrink_script(*arguments, invocation); };
}

}  // namespace

Subcommand shrink_command() {
  return {"shrink", "Find the smallest input with which a test still fails",
          "retap shrink report.retap -o regression.retap --passes-with lib:good/game.so",
          declare_shrink, true};
}

}  // namespace retap::inline cli
