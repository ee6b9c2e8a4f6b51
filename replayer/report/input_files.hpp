#pragma once

#include "script/script.hpp"

namespace retap {

/// For `note_input`, before any output is opened: the game, bindings, takes, maps and snapshot.
void note_inputs_of(const ScriptTest& test);

}  // namespace retap
