#pragma once

#include <string>
#include <vector>

#include "script/script.hpp"

namespace retap {

/// Throws `Error`, before any long work, if a script made from these tests cannot be saved there.
void check_script_output(const std::string& path, bool force, const std::vector<ScriptTest>& tests);
void write_script(const std::string& path, bool force, const std::string& script);

}  // namespace retap
