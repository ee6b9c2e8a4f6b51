#pragma once

#include "script/script.hpp"

// The files that a run will read, noted before any output is opened: see files/command_files.hpp.
namespace retap {

/// The game's library or program, and any file that one of its arguments names.
void note_inputs_of(const GameSpec& game);

/// Also its bindings, takes, maps and snapshot.
void note_inputs_of(const ScriptTest& test);

}  // namespace retap
