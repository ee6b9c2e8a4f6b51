#include <fmt/core.h>

#include "analyses/latency/latency_report.hpp"
#include "base/output_file.hpp"
#include "commands/subcommands.hpp"
#include "script/script.hpp"
#include "support/progress.hpp"
#include "support/run_flags.hpp"
#include "viewer/pages.hpp"

namespace retap::inline cli {
namespace {

struct LatencyOptions {
  ReplayFlags run;
  std::vector<std::string> rates{"60hz"};
  int phases = 1;
  std::string html;
  bool json = false;
};

ExitStatus report_latency(const LatencyOptions& options, const Invocation& invocation) {
  const std::vector<Rate> rates = parse_rates(options.rates);
  const Replay replay = options.run.replay(invocation);
  const auto page = open_output(options.html, FileRole::report);
  ProgressBar bar;
  const std::vector<RateLatency> results =
      measure_latency(replay, rates, options.phases, bar.reporter());
  bar.clear();
  fmt::print("{}", options.json ? format_latency_json(results) : format_latency(results));
  if (page) page->commit(format_latency_page(replay, results, bar.reporter()));
  for (const RateLatency& rate : results) {
    if (rate.quit.empty()) continue;
    tell_user(
        fmt::format("at {} {}, so the rest was not measured", format_rate(rate.rate), rate.quit));
    return kFailed;
  }
  return kFine;
}

CommandBody declare_latency(Flags& flags) {
  const auto options = std::make_shared<LatencyOptions>();
  options->run.declare(flags);
  flags.list("--rates,--rate", "RATE", options->rates, "Shown side by side; 60hz by default");
  flags.number("--phases", options->phases, 1, kMaxRunsInTest,
               "Pool this many phases of each rate");
  flags.option("--html", "FILE", options->html, "Also write a page with the tables and a timeline");
  flags.flag("--json", options->json, "Print JSON");
  return [options](const Invocation& invocation) { return report_latency(*options, invocation); };
}

}  // namespace

Subcommand latency_command() {
  return {"latency", "Measure how long presses take to reach each stage of a game",
          "retap latency bug.take --game platformer --rates 30hz 60hz 144hz", declare_latency,
          true};
}

}  // namespace retap::inline cli
