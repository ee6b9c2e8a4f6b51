#pragma once

#include <vector>

#include "script/script.hpp"
#include "trace/json.hpp"

namespace retap {

/// The rate and the phase of each of these runs of the test.
Json runs_json(const ScriptTest& test, const std::vector<std::size_t>& runs);

}  // namespace retap
