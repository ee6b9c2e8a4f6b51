#include "support/script_flags.hpp"

namespace retap {

void ScriptFlags::declare(Flags& flags) {
  flags.required("SCRIPT", script, "A script, or SCRIPT:LINE for the test at that line");
  game.declare(flags);
  flags.repeated("--filter", "TEXT", filters, "Only the tests whose names hold this");
  flags.flag("--json", json, "Print JSON");
}

std::vector<ScriptTest> ScriptFlags::tests(const Invocation& invocation) const {
  return load_suite({.paths = {script},
                     .filters = filters,
                     .overrides = overrides_of(game, invocation),
                     .checks_bindings = checks_bindings});
}

GameOptions ScriptFlags::game_options(const Invocation& invocation) const {
  return {.registered = invocation.games, .home = game.home, .timeout = game.timeout};
}

Overrides overrides_of(const GameFlags& game, const Invocation& invocation) {
  game.note_inputs(invocation);
  GameSpec chosen = chosen_game(game.game, invocation);
  Overrides overrides{{}, game.bindings, parse_settings(game.settings)};
  if (chosen.exists()) overrides.game = std::move(chosen);
  return overrides;
}

Rerun rerun_with(const GameFlags& game, const Invocation& invocation, const char* command) {
  return {{invocation.program, command}, game.words(invocation)};
}

}  // namespace retap
