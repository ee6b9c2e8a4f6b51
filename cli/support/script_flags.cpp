#include "support/script_flags.hpp"

#include "files/output_file.hpp"

namespace retap {

void ScriptFlags::declare(Flags& flags) {
  flags.required("SCRIPT", script, "A script, or SCRIPT:LINE for the test at that line");
  game.declare(flags);
  flags.repeated("--filter", "TEXT", filters, "Only the tests whose names hold this");
  flags.flag("--json", json, "Print JSON");
}

std::vector<ScriptTest> ScriptFlags::tests(const Invocation& invocation) const {
  return load_suite(
      {.paths = {script}, .filters = filters, .overrides = overrides_of(game, invocation)});
}

GameOptions ScriptFlags::game_options(const Invocation& invocation) const {
  if (game.timeout == Micros{0}) throw Error("--timeout must be longer than 0s");
  return {.registered = invocation.games, .home = game.home, .timeout = game.timeout};
}

Overrides overrides_of(const GameFlags& game, const Invocation& invocation) {
  GameSpec chosen = chosen_game(game.game, invocation);
  Overrides overrides{{}, game.bindings, parse_settings(game.settings)};
  if (chosen.kind != GameKind::none) overrides.game = std::move(chosen);
  return overrides;
}

Rerun rerun_with(const GameFlags& game, const Invocation& invocation, const char* command) {
  return {{invocation.program, command}, game.words(invocation)};
}

void check_script_output(const std::string& path, bool force,
                         const std::vector<ScriptTest>& tests) {
  const auto spare = [&](const std::string& input) {
    if (holds_input(path, input)) {
      throw Error({path}, "this file is a take or one that the test reads; choose another name");
    }
  };
  for (const ScriptTest& test : tests) {
    spare(test.source.place.file);
    spare(test.settings.bindings);
    for (const TimedLine& line : test.lines) {
      if (const auto* take = std::get_if<PlayStep>(&line.step)) spare(take->path);
    }
  }
  const OutputFile never_committed(path, force);
}

void write_script(const std::string& path, bool force, const std::string& script) {
  OutputFile file(path, force);
  file.write(script);
  file.commit();
}

}  // namespace retap
