#pragma once

#include <string>
#include <vector>

#include "shrink/smallest.hpp"

namespace retap {

/// What a user should know before keeping `shrunk`, which was made from `isolated`.
std::vector<std::string> notes_on(const ScriptTest& shrunk, const ScriptTest& isolated,
                                  const Smallest& smallest, bool has_good_build);

}  // namespace retap
