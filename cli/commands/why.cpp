#include "analyses/why/why.hpp"

#include <fmt/core.h>

#include "commands/subcommands.hpp"
#include "suite/press_trial.hpp"
#include "support/progress.hpp"
#include "support/run_flags.hpp"

namespace retap::inline cli {
namespace {

struct WhyOptions {
  ReplayFlags run;
  std::string event;
  std::optional<Micros> at;
  std::optional<Micros> within;
  std::string rate;
  std::string trunk;
  std::string phase = "0/1";
  bool json = false;
};

ExitStatus answer_why(const WhyOptions& options, const Invocation& invocation) {
  if (!options.at) throw Error("say when, with --at TIME");
  Question question{options.run.replay(invocation), parse_event_pattern(options.event),
                    *options.at};
  question.within = options.within.value_or(question.within);
  if (!options.trunk.empty()) question.trunk = parse_rate(options.trunk);
  const Rate usual{.kind = trunk_rate(question.replay, {}).kind};
  question.replay.spec.rate =
      options.rate.empty() ? question.trunk.value_or(usual) : parse_rate(options.rate);
  question.replay.spec.phase = parse_phase(options.phase);
  ProgressBar bar;
  const Answer answer = ask_why(question, bar.reporter());
  bar.clear();
  fmt::print("{}", (options.json ? format_answer_json : format_answer)(question, answer));
  return kFine;
}

CommandBody declare_why(Flags& flags) {
  const auto options = std::make_shared<WhyOptions>();
  options->run.declare(flags);
  flags.required("EVENT", options->event, "Such as action:jump or state:jumping");
  flags.time("--at", options->at, "About when it came, or should have");
  flags.time("--within", options->within, "How far from that to look; 500ms by default");
  flags.option("--rate", "RATE", options->rate,
               "Around that time; by default a play's own frames, or else 60hz");
  flags.option("--trunk", "RATE", options->trunk,
               "Up to there; by default a play's own frames, or else --rate");
  flags.option("--phase", "I/N", options->phase, "Start the frames this much of a frame late");
  flags.flag("--json", options->json, "Print JSON");
  return [options](const Invocation& invocation) { return answer_why(*options, invocation); };
}

}  // namespace

Subcommand why_command() {
  return {"why", "Show the causes of an event, or by how much it was missed",
          "retap why bug.take state:jumping --at 7:12.5 --game platformer --rate 30hz", declare_why,
          true};
}

}  // namespace retap::inline cli
