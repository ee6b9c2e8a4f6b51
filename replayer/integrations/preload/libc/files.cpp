// Two kinds of file differ from run to run: the kernel's random numbers, and real input devices.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <string_view>
#include <vector>

#include "libc/callers.hpp"
#include "libc/randomness.hpp"

namespace retap::preload {
namespace {

constexpr std::size_t kRandomFileSize = std::size_t{256} * 1024;

bool is_random_device(std::string_view path) {
  return path == "/dev/urandom" || path == "/dev/random";
}

int open_random_file() {
  std::vector<std::uint8_t> bytes(kRandomFileSize);
  fill_from_seed(bytes.data(), bytes.size());
  const int file = memfd_create("random", MFD_CLOEXEC);
  return pwrite(file, bytes.data(), bytes.size(), 0) < 0 ? -1 : file;
}

int open_file(bool game_calls, const char* path, int flags, std::va_list rest) {
  if (active() && std::string_view(path).starts_with("/dev/input/")) {
    errno = EACCES;  // retap reads the pads, and the game gets virtual ones
    return -1;
  }
  if (game_calls && is_random_device(path)) {
    return open_random_file();
  }
  const bool has_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  return RETAP_ORIGINAL(open64)(path, flags, has_mode ? va_arg(rest, mode_t) : 0);
}

std::FILE* open_stream(bool game_calls, const char* path, const char* mode) {
  return game_calls && path != nullptr && is_random_device(path)
             ? fdopen(open_random_file(), "r")
             : RETAP_ORIGINAL(fopen64)(path, mode);
}

}  // namespace

}  // namespace retap::preload

using namespace retap;
using namespace retap::preload;

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

RETAP_EXPORT int open(const char* path, int flags, ...) {
  std::va_list rest;
  va_start(rest, flags);
  const int file = open_file(RETAP_GAME_CALLS(), path, flags, rest);
  va_end(rest);
  return file;
}

RETAP_EXPORT std::FILE* fopen(const char* path, const char* mode) {
  return open_stream(RETAP_GAME_CALLS(), path, mode);
}

RETAP_EXPORT int open64(const char* path, int flags, ...) __attribute__((alias("open")));
RETAP_EXPORT std::FILE* fopen64(const char* path, const char* mode) __attribute__((alias("fopen")));

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
