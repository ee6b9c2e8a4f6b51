#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace retap::inline base {

/// Owns one of the system's open files; -1 is none.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

  /// By which this process and its children can open the file again.
  [[nodiscard]] std::string path() const;

 private:
  int number_;
};

/// Passes on a system call's result, or throws `Error`: "cannot `what`", and why.
int or_cannot(int result, const std::string& what);

/// Opens those that are closed, so that no other file gets the number of one. libuv aborts on that.
void fill_standard_streams();

/// A file in memory, with no name. Throws as `or_cannot`.
Descriptor memory_file(std::string_view bytes, const std::string& what);

/// Memory that outlives a crash of the child process that writes to it. It starts as zeros, and
/// only the pages that are touched take any room. Throws as `or_cannot`.
class SharedMemory {
 public:
  SharedMemory(std::size_t size, const std::string& what);
  /// In the child, from the parent's `path`.
  SharedMemory(const std::string& path, std::size_t size, const std::string& what);
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  [[nodiscard]] void* data() const { return data_; }
  [[nodiscard]] std::string path() const { return file_.path(); }

 private:
  void map(const std::string& what);

  Descriptor file_;
  std::size_t size_;
  void* data_ = nullptr;
};

}  // namespace retap::inline base
