#include <fmt/core.h>

#include "commands/subcommands.hpp"
#include "latency/latency_report.hpp"
#include "support/run_flags.hpp"

namespace retap {
namespace {

struct LatencyOptions {
  ReplayFlags run;
  std::vector<std::string> rates{"60hz"};
  int phases = 1;
  bool json = false;
};

ExitStatus report_latency(const LatencyOptions& options, const Invocation& invocation) {
  const std::vector<Rate> rates = parse_rates(options.rates);
  Replay replay = options.run.replay(invocation);
  std::vector<RateLatency> results;
  for (const Rate& rate : rates) {
    results.push_back(measure_latency(replay, rate, options.phases));
    replay.playback.open.warn = nullptr;
  }
  fmt::print("{}", options.json ? format_latency_json(results) : format_latency(results));
  return kFine;
}

CommandBody declare_latency(Flags& flags) {
  const auto options = std::make_shared<LatencyOptions>();
  options->run.declare(flags);
  flags.list("--rates,--rate", "RATE", options->rates, "Shown side by side; 60hz by default");
  flags.number("--phases", options->phases, 1, 100'000, "Pool this many phases of each rate");
  flags.flag("--json", options->json, "Print JSON");
  return [options](const Invocation& invocation) { return report_latency(*options, invocation); };
}

}  // namespace

Subcommand latency_command() {
  return {"latency", "Measure how long presses take to reach each stage of a game",
          "retap latency bug.take --game platformer --rates 30hz 60hz 144hz", declare_latency, true};
}

}  // namespace retap
