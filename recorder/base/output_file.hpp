#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/command_files.hpp"

namespace retap::inline base {

/// A file that appears whole, at `commit`, or not at all. Until then it has no name, so nothing is
/// left however the process ends. It takes over the mode and the owner of a file that it replaces,
/// and is written through a link. A pipe, a device or `/dev/stdout` is written directly.
///
/// Make it before the long work, and after the command's inputs are noted. Throws `Error`.
class OutputFile {
 public:
  /// Refuses at once what `check_output` does, and a folder that cannot be written to.
  OutputFile(const std::string& path, FileRole role, bool force = false);

  void write(std::string_view bytes);
  /// Writes `last_bytes`, and ends the file.
  void commit(std::string_view last_bytes = {});
  /// Gives the file its name now, to grow under it. The caller owns the descriptor.
  [[nodiscard]] int release();

 private:
  using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  [[nodiscard]] Stream stream_of(int descriptor) const;
  std::FILE* stream();
  void put_in_place();
  void copy_to(const std::string& name);

  std::string path_;
  std::string target_;  ///< `path_`, with links followed
  bool is_direct_ = false;
  bool may_replace_;
  Stream file_{nullptr, std::fclose};
};

/// Null for an empty path, which asks for no file.
std::unique_ptr<OutputFile> open_output(const std::string& path, FileRole role, bool force = false);

/// Writes an artifact whole.
void write_report(const std::string& path, std::string_view bytes);

/// Makes the folder and its parents. Throws `Error`.
void make_folder(const std::string& path);

/// For `/dev/stdout`, `/dev/fd/3` and the like.
std::optional<int> descriptor_named_by(const std::string& path);
/// Whether that stream goes to this file, under whatever name.
bool is_standard_output(const std::string& path);
bool is_standard_error(const std::string& path);
/// By its mode too, which does not bind root.
bool is_read_only(const std::string& path);

/// Throws `Error` with the cause that `errno` gives.
[[noreturn]] void cannot_write(const std::string& path);

}  // namespace retap::inline base
