#pragma once

#include <span>
#include <string>
#include <vector>

#include "script/script.hpp"
#include "suite/report/report.hpp"

// A run first removes what an earlier one left in its place. Files are told by the names that retap
// gives them, so the user's own stay. All throw `Error` for one that must not be replaced.

namespace retap::inline suite {

/// Leaves a failed test's report in its folder under `folder`, and names that in the verdict. Does
/// nothing for a test that is fine, or if `folder` is empty. Throws `Error`.
void save_failure_report(TestResult& result, const std::string& folder, const Rerun& rerun);

/// `frame-000000.png` and so on. An empty path is no folder, here and below.
void clear_pictures(const std::string& folder);

/// The trace, the game's output and the pictures of one run.
void clear_run_artifacts(const std::string& folder);

/// The artifacts under `folder` and the new snapshots of these tests, and of tests that the scripts
/// and folders in `paths` no longer have. Those of other tests stay, for their shards.
void clear_test_results(std::span<const ScriptTest> tests, const std::vector<std::string>& paths,
                        const std::string& folder);

/// Where the scripts cannot be read, no result is current. Of `reports`, it removes only those that
/// `retap test` wrote.
void clear_after_load_error(const std::vector<std::string>& paths, const std::string& folder,
                            const std::vector<std::string>& reports);

}  // namespace retap::inline suite
