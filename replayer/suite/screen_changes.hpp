#pragma once

#include <functional>
#include <optional>

#include "script/script.hpp"
#include "sdl/picture_latency.hpp"

namespace retap {

/// For a test of an SDL game that names `screen:change`, which costs a run for each press that it
/// asks about.
std::optional<ScreenChanges> find_screen_changes(const ScriptTest& test, const RunSpec& spec);

}  // namespace retap
