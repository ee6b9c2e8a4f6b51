#include "files/input_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "files/command_files.hpp"
#include "retap/error.hpp"

namespace retap {
namespace {

[[noreturn]] void cannot_read(const std::string& path) {
  throw Error({path}, errno == ENOENT ? "no such file"
                                      : std::string("cannot read it: ") + std::strerror(errno));
}

}  // namespace

InputFile::InputFile(const std::string& path) : path_(path), file_(nullptr, std::fclose) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) cannot_read(path);
  if (S_ISDIR(status.st_mode)) throw Error({path}, "this is a folder, not a file");
  if (!S_ISREG(status.st_mode)) {
    throw Error({path}, "this is a pipe or a device; save its content to a file first");
  }
  size_ = status.st_size;
  file_.reset(std::fopen(path.c_str(), "rbe"));
  if (!file_) cannot_read(path);
  note_input(path);
}

std::size_t InputFile::read(std::uint64_t offset, std::span<char> bytes) {
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t count = pread(fileno(file_.get()), bytes.data() + filled, bytes.size() - filled,
                                static_cast<off_t>(offset + filled));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) cannot_read(path_);
    if (count > 0) filled += count;
  }
  return filled;
}

std::string InputFile::read(std::uint64_t offset, std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(read(offset, bytes));
  return bytes;
}

}  // namespace retap
