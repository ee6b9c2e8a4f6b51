#include <fmt/core.h>

#include "base/output_file.hpp"
#include "commands/subcommands.hpp"
#include "compare/comparison_report.hpp"
#include "html/compare_page.hpp"
#include "script/script.hpp"
#include "support/progress_bar.hpp"
#include "support/side_flags.hpp"

namespace retap {
namespace {

struct CompareOptions {
  SideFlags sides;
  std::vector<std::string> rates{"60hz"};
  int phases = 1;
  std::vector<std::string> ignored;
  int tolerance = -1;  ///< unless it is given
  std::string html;
  bool json = false;
};

ExitStatus compare_runs(const CompareOptions& options, const Invocation& invocation) {
  const CompareRequest request{
      options.sides.sides(invocation),
      parse_rates(options.rates),
      options.phases,
      {options.ignored.begin(), options.ignored.end()},
      options.tolerance < 0 ? std::nullopt : std::optional(options.tolerance / 100.0)};
  const auto page = open_output(options.html, FileRole::report);
  ProgressBar bar;
  const Comparison comparison = compare(request, bar.reporter());
  bar.clear();
  const auto format = options.json ? format_comparison_json : format_comparison;
  fmt::print("{}", format(request, comparison, invocation.program));
  if (page)
    page->commit(format_compare_page(request, comparison, invocation.program, bar.reporter()));
  if (comparison.first) return kFailed;
  return comparison.is_same() ? kFine : kBadInput;
}

CommandBody declare_compare(Flags& flags) {
  const auto options = std::make_shared<CompareOptions>();
  options->sides.declare(flags);
  flags.list("--rates,--rate", "RATE", options->rates, "60hz by default");
  flags.number("--phases", options->phases, 1, kMaxRunsInTest, "Run each rate at this many phases");
  flags.repeated("--ignore", "NAME", options->ignored,
                 "An event, a value, or a stage such as print:");
  flags.number("--tolerance", options->tolerance, 0, 100,
               "How far a value may drift between rates, in percent of its range; 2 by default");
  flags.option("--html", "FILE", options->html,
               "Also write a page with the differences and timelines");
  flags.flag("--json", options->json, "Print JSON");
  return [options](const Invocation& invocation) { return compare_runs(*options, invocation); };
}

}  // namespace

Subcommand compare_command() {
  return {"compare", "Find the outcomes that differ between rates, samplers, bindings or builds",
          "retap compare bug.take --game platformer --rates 30hz 60hz 144hz --phases 8",
          declare_compare, true};
}

}  // namespace retap
