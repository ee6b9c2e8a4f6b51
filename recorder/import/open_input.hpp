#pragma once

#include <memory>
#include <string>

#include "model/record.hpp"

namespace retap::inline recorder {

struct OpenOptions {
  std::string map{};  ///< the TOML file that describes a CSV's columns
  /// Told what was skipped or shifted, as `FILE:LINE: WHAT`. May be empty.
  Warn warn{};
};

/// Opens a take or any format that `import` reads, told by content. Throws `Error`.
std::unique_ptr<RecordSource> open_input(const std::string& path, const OpenOptions& options = {});

/// The part of that which opens an evemu, evtest, libinput or getevent log, or a CSV file. Null if
/// the file is none of them. Throws `Error`.
std::unique_ptr<RecordSource> open_log(const std::string& path, const OpenOptions& options);

/// For `note_input`, before any output is opened: the `.desc` file that opening this one will read,
/// if there is one.
void note_desc_file_of(const std::string& path);

}  // namespace retap::inline recorder
