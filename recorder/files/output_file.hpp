#pragma once

#include <string>
#include <string_view>

namespace retap {

/// A file that appears whole, at `commit`, or not at all. Throws `Error`.
class OutputFile {
 public:
  /// Refuses at once if the file exists, unless `overwrite`.
  OutputFile(const std::string& path, bool overwrite);

  void write(std::string_view bytes);
  void commit();
};

/// Writes a report whole. It replaces an older file, but never a take.
void write_report(const std::string& path, std::string_view bytes);

}  // namespace retap
