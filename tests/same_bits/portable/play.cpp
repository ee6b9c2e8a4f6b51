#include "portable/play.hpp"

namespace retap::test {
namespace {

void play_fields(auto& visit, auto& play) {
  visit(play.name, play.bindings, play.sampler, play.length, play.cues);
}

void run_fields(auto& visit, auto& run) { visit(run.rate, run.phase.index, run.phase.count); }

void sample_fields(auto& visit, auto& sample) {
  visit(sample.time, sample.late, sample.value.millionths, sample.raw, sample.control,
        sample.device.kind, sample.device.number, sample.kind);
}

}  // namespace

void write_play(ByteWriter& out, const Play& play) {
  play_fields(out, play);
  out(play.runs.size());
  for (const Play::Run& run : play.runs) run_fields(out, run);
}

Play read_play(ByteReader& in) {
  Play play;
  play_fields(in, play);
  std::size_t runs = 0;
  for (in(runs); runs > 0; --runs) run_fields(in, play.runs.emplace_back());
  return play;
}

void write_cue(ByteWriter& out, const Cue& cue) {
  sample_fields(out, cue.sample);
  out(cue.command != nullptr);
  if (cue.command) out(format_command(cue.command->command), cue.command->may_be_refused);
}

void read_cue(ByteReader& in, Cue& cue) {
  bool is_command = false;
  sample_fields(in, cue.sample);
  in(is_command);
  if (!is_command) {
    if (cue.command) cue.command.reset();
    return;
  }
  std::string text;
  bool may_be_refused = false;
  in(text, may_be_refused);
  cue.command =
      std::make_shared<const PlacedCommand>(PlacedCommand{parse_command(text), {}, may_be_refused});
}

}  // namespace retap::test
