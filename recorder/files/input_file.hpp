#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>

namespace retap {

/// A regular file, read at any offset. Throws `Error`.
class InputFile {
 public:
  explicit InputFile(const std::string& path);

  /// Fills `bytes` unless the file ends first, and returns how many it read.
  std::size_t read(std::uint64_t offset, std::span<char> bytes);
  std::string read(std::uint64_t offset, std::size_t count);

  [[nodiscard]] const std::string& path() const { return path_; }
  /// When it was opened.
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  std::string path_;
  std::uint64_t size_ = 0;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace retap
