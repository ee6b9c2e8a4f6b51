#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "script/script.hpp"

namespace retap {

/// A snapshot's lines, by the run that they are of, as `format_case` names it.
using SnapshotRuns = std::map<std::string, std::vector<std::string>>;

/// `STEM.TEST.snap`, beside the test's script.
std::string snapshot_path(const ScriptTest& test);

/// Throws `Error`. A file that does not exist has no runs.
SnapshotRuns read_snapshot(const std::string& path);

/// Holds those of `runs` that the test has, in the test's order.
std::string format_snapshot(const SnapshotRuns& runs, const ScriptTest& test);

/// A file name that is safe on any system, and differs for names that differ.
std::string file_word(std::string_view name);

}  // namespace retap
