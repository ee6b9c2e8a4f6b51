#pragma once

#include "script/script.hpp"

namespace retap::inline script {

/// Throws `Error`, at the line to blame, if the test is past a limit or could pass by being empty,
/// as far as that can be told without running it.
void validate_test(const ScriptTest& test);

}  // namespace retap::inline script
