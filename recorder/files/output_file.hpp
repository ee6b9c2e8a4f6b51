#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace retap {

/// A file that appears whole, at `commit`, or not at all. Throws `Error`.
class OutputFile {
 public:
  /// Refuses at once if the file exists, unless `overwrite`.
  OutputFile(const std::string& path, bool overwrite);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

 private:
  std::string path_;
  std::string target_;     ///< `path_`, with symbolic links followed
  std::string temporary_;  ///< empty for a device or a pipe, which is written directly
  bool overwrite_;
  std::FILE* file_ = nullptr;
};

/// Throws `Error`, naming `--force`, if a regular file has this path.
void refuse_to_overwrite(const std::string& path);

/// Whether `path` is a take, or the very file that a command reads.
bool holds_input(const std::string& path, const std::string& being_read);

/// Throws `Error` with the cause that `errno` gives.
[[noreturn]] void cannot_write(const std::string& path);

/// Writes a report whole. It replaces an older file, but never a take.
void write_report(const std::string& path, std::string_view bytes);

}  // namespace retap
