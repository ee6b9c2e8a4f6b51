#include "analyses/margin/margin.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "commands/subcommands.hpp"
#include "support/progress.hpp"
#include "support/run_flags.hpp"

namespace retap::inline cli {
namespace {

struct MarginArguments {
  ScriptFlags script;
  std::optional<Micros> limit;
  std::optional<Micros> from;
  std::optional<Micros> to;
};

ExitStatus measure_margins(const MarginArguments& arguments, const Invocation& invocation) {
  const std::vector<ScriptTest> tests = arguments.script.tests(invocation);
  ProgressBar bar;
  const std::vector<TestMargins> margins = find_margins(
      tests,
      {arguments.script.game_options(invocation), arguments.limit.value_or(MarginOptions{}.limit),
       arguments.from.value_or(Micros{0}), arguments.to.value_or(kNever), bar.reporter()});
  bar.clear();
  fmt::print("{}", arguments.script.json ? format_margins_json(margins) : format_margins(margins));
  return std::ranges::any_of(margins, &TestMargins::fails) ? kFailed : kFine;
}

CommandBody declare_margin(Flags& flags) {
  const auto arguments = std::make_shared<MarginArguments>();
  arguments->script.declare(flags);
  flags.time("--limit", arguments->limit, "How far to move a press each way; 500ms by default");
  flags.time("--from", arguments->from, "Only the presses from this time on");
  flags.time("--to", arguments->to, "Only the presses before this time");
  return
      [arguments](const Invocation& invocation) { return measure_margins(*arguments, invocation); };
}

}  // namespace

Subcommand margin_command() {
  return {"margin", "Find how early and how late each press may come before a test fails",
          "retap margin jump.retap --filter buffered", declare_margin, true};
}

}  // namespace retap::inline cli
