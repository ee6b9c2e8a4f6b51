#pragma once

#include <string>
#include <vector>

#include "suite/report/report.hpp"

// A report in a file is attached to a bug or uploaded by CI. A game's arguments may hold a
// password, and a path the name of a person or a project, so only the terminal gets those.
namespace retap::inline suite {

/// The game of `--game` or after `--` gets `...` for its arguments, and a `shareable_path`.
std::vector<std::string> shareable_flags(std::vector<std::string> flags);
Rerun shareable_rerun(Rerun rerun);

/// The same for a test's `game` line, and for its program where a message names that.
TestResult shareable_result(TestResult result);

/// An absolute path is given from the current folder if it is inside that, and else by its name.
std::string shareable_path(const std::string& path);

/// With `.` for the current folder and `~` for the home folder, wherever a path starts with one.
std::string without_own_folders(std::string text);

}  // namespace retap::inline suite
