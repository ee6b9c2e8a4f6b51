// What the C library gives a game that differs from run to run, besides time: random numbers, the
// process id, and the files of the kernel's random numbers and real input devices.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "runtime/internal.hpp"

namespace retap::preload::runtime {
namespace {

/// Above any that Linux gives, so that it never names another process.
constexpr pid_t kFixedProcessId = (1 << 22) + 1;
constexpr std::size_t kRandomFileSize = std::size_t{256} * 1024;

/// Each thread has a stream of its own.
std::uint32_t next_from_seed() {
  thread_local std::mt19937_64 stream(run_seed());
  return static_cast<std::uint32_t>(stream());
}

void fill_from_seed(void* bytes, std::size_t size) {
  std::generate_n(static_cast<std::uint8_t*>(bytes), size,
                  [] { return static_cast<std::uint8_t>(next_from_seed()); });
}

/// The platform's libraries must not draw from the game's `rand`, or seed it.
int platform_random() {
  thread_local unsigned state = 1;
  return rand_r(&state);
}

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
  if (game_calls && is_random_device(path)) return open_random_file();
  const bool has_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  return RETAP_ORIGINAL(open64)(path, flags, has_mode ? va_arg(rest, mode_t) : 0);
}

std::FILE* open_stream(bool game_calls, const char* path, const char* mode) {
  return game_calls && path != nullptr && is_random_device(path)
             ? fdopen(open_random_file(), "r")
             : RETAP_ORIGINAL(fopen64)(path, mode);
}

}  // namespace

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

RETAP_EXPORT ssize_t getrandom(void* bytes, std::size_t size, unsigned flags) {
  if (!RETAP_GAME_CALLS()) return RETAP_ORIGINAL(getrandom)(bytes, size, flags);
  fill_from_seed(bytes, size);
  return static_cast<ssize_t>(size);
}

RETAP_EXPORT int getentropy(void* bytes, std::size_t size) {
  if (!RETAP_GAME_CALLS()) return RETAP_ORIGINAL(getentropy)(bytes, size);
  fill_from_seed(bytes, size);
  return 0;
}

RETAP_EXPORT std::uint32_t arc4random() noexcept {
  return RETAP_GAME_CALLS() ? next_from_seed() : RETAP_ORIGINAL(arc4random)();
}

RETAP_EXPORT std::uint32_t arc4random_uniform(std::uint32_t limit) noexcept {
  return limit > 0 && RETAP_GAME_CALLS() ? next_from_seed() % limit
                                         : RETAP_ORIGINAL(arc4random_uniform)(limit);
}

/// `std::random_device` asks the processor itself, so its member function is replaced.
RETAP_EXPORT unsigned _ZNSt13random_device9_M_getvalEv(void* device) {
  return RETAP_GAME_CALLS() ? next_from_seed()
                            : RETAP_ORIGINAL(_ZNSt13random_device9_M_getvalEv)(device);
}

RETAP_EXPORT int rand() noexcept {
  return active() && !RETAP_GAME_CALLS() ? platform_random() : RETAP_ORIGINAL(rand)();
}

RETAP_EXPORT long random() noexcept {
  return active() && !RETAP_GAME_CALLS() ? platform_random() : RETAP_ORIGINAL(random)();
}

RETAP_EXPORT void srand(unsigned seed) noexcept {
  if (!active() || RETAP_GAME_CALLS()) RETAP_ORIGINAL(srand)(seed);
}

RETAP_EXPORT void srandom(unsigned seed) noexcept {
  if (!active() || RETAP_GAME_CALLS()) RETAP_ORIGINAL(srandom)(seed);
}

/// A launcher script needs its real id.
RETAP_EXPORT pid_t getpid() noexcept {
  if (RETAP_GAME_CALLS() && has_api_library()) return kFixedProcessId;
  return active() && original_process != 0 ? original_process : RETAP_ORIGINAL(getpid)();
}

RETAP_EXPORT int kill(pid_t process, int signal) noexcept {
  const bool is_own = process == kFixedProcessId || (process != 0 && process == original_process);
  return RETAP_ORIGINAL(kill)(is_own ? RETAP_ORIGINAL(getpid)() : process, signal);
}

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

}  // namespace retap::preload::runtime
