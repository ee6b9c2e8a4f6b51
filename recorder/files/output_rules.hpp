#pragma once

#include <string>

namespace retap {

/// What a file is written as, which decides what it may replace. None replaces a read-only file,
/// another output of the command, or a file that the command reads.
enum class FileRole : unsigned char {
  take,      ///< replaces nothing without `--force`
  script,    ///< likewise, and never a take
  exported,  ///< replaces a take, a script or a program only with `--force`
  report,    ///< never replaces those
  artifact,  ///< named by retap, and may be written again; never replaces a take
  snapshot,  ///< replaces the snapshot that was read
};

/// Throws `Error` if an output must not replace what is at `path`.
void check_output(const std::string& path, FileRole role, bool force = false);

}  // namespace retap
