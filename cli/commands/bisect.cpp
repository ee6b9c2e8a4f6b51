#include "analyses/bisect/bisect.hpp"

#include <fmt/core.h>

#include <memory>

#include "commands/subcommands.hpp"
#include "support/progress.hpp"
#include "support/run_flags.hpp"

namespace retap::inline cli {
namespace {

struct BisectArguments {
  ScriptFlags script;
  std::string good;
  std::string bad;
  std::string build;
  bool step = false;
};

/// To `git bisect run`, status 2 would mean bad, so whatever cannot be tested is a skip.
Marking mark_step(const BisectArguments& arguments, const Invocation& invocation) {
  try {
    return mark_this_checkout([&] { return arguments.script.tests(invocation); },
                              {.game = arguments.script.game_options(invocation),
                               .good = {},
                               .bad = {},
                               .build = arguments.build});
  } catch (const Error& error) {
    return {Mark::skip, error.what()};
  }
}

ExitStatus bisect_script(const BisectArguments& arguments, const Invocation& invocation) {
  const bool json = arguments.script.json;
  if (arguments.good.empty() != arguments.step || arguments.bad.empty() != arguments.step) {
    throw Error("bisect takes --good REV and --bad REV, or else --step");
  }
  if (arguments.step) {
    const Marking marking = mark_step(arguments, invocation);
    fmt::print("{}", format_marking(marking, json));
    return static_cast<ExitStatus>(marking.mark);
  }
  ProgressBar bar;
  BisectOptions options{arguments.script.game_options(invocation), arguments.good, arguments.bad,
                        arguments.build, bar.reporter()};
  options.on_commit = [&](const TestedCommit& tested) {
    bar.clear();
    if (!json) fmt::print("{}", format_tested(tested));
    std::fflush(stdout);
  };
  const Bisection bisection = bisect(arguments.script.tests(invocation), options);
  fmt::print("{}", json ? format_bisection_json(bisection) : format_bisection(bisection));
  return bisection.suspects.size() == 1 ? kFine : kFailed;
}

CommandBody declare_bisect(Flags& flags) {
  const auto arguments = std::make_shared<BisectArguments>();
  arguments->script.declare(flags);
  arguments->script.checks_bindings = false;
  flags.option("--good", "REV", arguments->good, "A commit at which the test passes");
  flags.option("--bad", "REV", arguments->bad, "A later one at which it fails");
  flags.option("--build", "CMD", arguments->build,
               "Builds the game, from the top of the repository");
  flags.flag("--step", arguments->step,
             "Only build and test what is checked out, and exit as git bisect run expects");
  return
      [arguments](const Invocation& invocation) { return bisect_script(*arguments, invocation); };
}

}  // namespace

Subcommand bisect_command() {
  return {"bisect", "Find the commit that broke a test",
          "retap bisect regression.retap --good v1.2 --bad HEAD --build 'make game'",
          declare_bisect, true};
}

}  // namespace retap::inline cli
