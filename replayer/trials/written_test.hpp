#pragma once

#include <string>

#include "script/script.hpp"

// An edited test on its way into a script.
namespace retap {

/// Adds a `declare` for each name that the test looks for.
void declare_names(ScriptTest& test);

/// The test as `format_script` writes it, for a file at `path`, and as that reads.
ScriptTest read_back(const ScriptTest& test, const std::string& path);

}  // namespace retap
