#include "base/scratch_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "retap/error.hpp"

namespace retap::inline base {
namespace {

[[noreturn]] void fail_to_use_scratch() {
  throw Error(std::string("cannot use a file in the temporary folder: ") + std::strerror(errno));
}

}  // namespace

ScratchFile::ScratchFile() : file_(nullptr, std::fclose) {
  std::error_code no_folder;
  std::string name = std::filesystem::temp_directory_path(no_folder) / "retap-scratch-XXXXXX";
  if (no_folder) throw Error("cannot use the temporary folder: " + no_folder.message());
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0 || unlink(name.c_str()) != 0) fail_to_use_scratch();
  file_.reset(fdopen(descriptor, "wb"));
  if (!file_) fail_to_use_scratch();
}

void ScratchFile::append(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size())
    fail_to_use_scratch();
  size_ += bytes.size();
}

std::string ScratchFile::read(std::uint64_t offset, std::size_t count) const {
  std::string bytes(count, '\0');
  if (std::fflush(file_.get()) != 0 || pread(fileno(file_.get()), bytes.data(), count,
                                             static_cast<off_t>(offset)) != std::ssize(bytes)) {
    fail_to_use_scratch();
  }
  return bytes;
}

}  // namespace retap::inline base
