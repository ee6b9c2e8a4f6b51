#include "report/input_files.hpp"

#include <filesystem>

#include "base/command_files.hpp"
#include "expect/snapshot_file.hpp"
#include "sdl/program_check.hpp"

namespace retap {

void note_inputs_of(const GameSpec& game) {
  if (game.kind == GameKind::none) return;
  if (game.kind == GameKind::registered) return note_input("/proc/self/exe");
  note_input(find_program(game));
  for (const std::string& word : game.words) {
    for (const std::string& name : {word, word.substr(word.find('=') + 1)}) {
      const std::filesystem::path path = std::filesystem::path(game.directory) / name;
      std::error_code no_file;
      if (is_regular_file(path, no_file)) note_input(path);
    }
  }
}

void note_inputs_of(const ScriptTest& test) {
  const TestSettings& settings = test.settings;
  note_inputs_of(settings.game);
  note_input(settings.bindings);
  if (settings.restore) note_input(settings.restore->take);
  for (const TimedLine& line : test.lines) {
    if (const auto* play = std::get_if<PlayStep>(&line.step)) {
      note_input(play->path);
      note_input(play->map);
    }
  }
  if (has_snapshot(test)) note_input(snapshot_path(test));
}

}  // namespace retap
