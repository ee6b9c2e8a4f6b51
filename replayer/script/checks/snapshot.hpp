#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/input_file.hpp"
#include "script/script.hpp"

namespace retap::inline script {

/// `STEM.TEST.snap`, beside the test's script.
std::string snapshot_path(const ScriptTest& test);

/// Streams the lines of a snapshot's runs, each under the heading that `format_case` gives it.
class SnapshotReader {
 public:
  /// Throws `Error` for a file that is no snapshot. One that does not exist has no runs.
  explicit SnapshotReader(std::string path);

  /// Goes to the start of that run, if there is one. It is quickest in the file's order.
  bool open_run(const std::string& heading);

  /// Valid until the next call; empty at the run's end.
  std::optional<std::string_view> next();

 private:
  std::optional<std::string_view> next_with_content();

  std::string path_;
  std::map<std::string, std::int64_t> heading_lines_;
  std::optional<LineReader> lines_;
  bool in_run_ = false;
};

/// What a snapshot starts with, what each run does, and one line of a run.
std::string snapshot_start(const ScriptTest& test);
std::string snapshot_heading(const std::string& run);
std::string snapshot_line(std::string_view line);

/// A file name that is safe on any system, and differs for names that differ.
std::string file_word(std::string_view name);

}  // namespace retap::inline script
