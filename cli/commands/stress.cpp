#include "analyses/stress/stress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "base/output_file.hpp"
#include "commands/subcommands.hpp"
#include "support/names.hpp"
#include "support/progress.hpp"
#include "support/run_flags.hpp"

namespace retap::inline cli {
namespace {

struct StressArguments {
  ScriptFlags script;
  std::vector<std::string> faults;
  StressOptions options;
  bool force = false;
};

ExitStatus stress_script(const StressArguments& arguments, const Invocation& invocation) {
  StressOptions options = arguments.options;
  for (const std::string& fault : arguments.faults) {
    options.kinds.push_back(static_cast<FaultKind>(choice_index("fault", fault, kFaultNames)));
  }
  const std::vector<ScriptTest> tests = arguments.script.tests(invocation);
  const auto output = open_output(options.output, FileRole::script, arguments.force);
  ProgressBar bar;
  options.game = arguments.script.game_options(invocation);
  options.progress = bar.reporter();
  const std::vector<StressedTest> stressed = stress(tests, options);
  bar.clear();

  const Rerun rerun = rerun_with(arguments.script.game, invocation, "stress");
  fmt::print("{}", arguments.script.json ? format_stress_json(stressed, rerun)
                                         : format_stress(stressed, rerun));
  const std::string script = failures_script(stressed, options.output);
  if (output && !script.empty()) output->commit(script);
  return std::ranges::all_of(stressed, withstood) ? kFine : kFailed;
}

CommandBody declare_stress(Flags& flags) {
  const auto arguments = std::make_shared<StressArguments>();
  arguments->script.declare(flags);
  flags.repeated("--fault", "KIND", arguments->faults,
                 "Only jitter, hitch, bounce, drift, loss, unplug or blur");
  flags.number("--seed", arguments->options.first_seed, 0, 1'000'000'000, "The first seed to try");
  flags.number("--seeds", arguments->options.seeds, 1, 1'000'000, "How many, for each kind");
  flags.option("-o,--output", "FILE", arguments->options.output, "Write the failures as a script");
  flags.flag("--force", arguments->force, "Replace it if it exists");
  return
      [arguments](const Invocation& invocation) { return stress_script(*arguments, invocation); };
}

}  // namespace

Subcommand stress_command() {
  return {"stress", "Run tests under the faults of real devices and machines",
          "retap stress jump.retap --fault bounce --fault unplug -o faults.retap", declare_stress,
          true};
}

}  // namespace retap::inline cli
