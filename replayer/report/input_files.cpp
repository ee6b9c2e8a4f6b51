#include "report/input_files.hpp"

#include <filesystem>

#include "base/command_files.hpp"
#include "expect/snapshot_file.hpp"
#include "games/kinds.hpp"

namespace retap {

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
