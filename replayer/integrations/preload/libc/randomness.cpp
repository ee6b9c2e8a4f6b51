#include "libc/randomness.hpp"

#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <random>

#include "libc/callers.hpp"

namespace retap::preload {
namespace {

/// Above any that Linux gives, so that it never names another process.
constexpr pid_t kPinnedProcessId = (1 << 22) + 1;

std::uint32_t next_from_seed() {
  thread_local std::mt19937_64 stream(run_seed());
  return static_cast<std::uint32_t>(stream());
}

/// The platform's libraries must not draw from the game's `rand`, or seed it.
int platform_random() {
  thread_local unsigned state = 1;
  return rand_r(&state);
}

/// A launcher script needs its real id.
bool has_sdl() {
  static const bool found = dlsym(RTLD_NEXT, "SDL_Init") != nullptr;
  return found;
}

}  // namespace

void fill_from_seed(void* bytes, std::size_t size) {
  std::generate_n(static_cast<std::uint8_t*>(bytes), size,
                  [] { return static_cast<std::uint8_t>(next_from_seed()); });
}

}  // namespace retap::preload

using namespace retap;
using namespace retap::preload;

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

RETAP_EXPORT ssize_t getrandom(void* bytes, std::size_t size, unsigned flags) {
  if (!RETAP_GAME_CALLS()) {
    return RETAP_ORIGINAL(getrandom)(bytes, size, flags);
  }
  fill_from_seed(bytes, size);
  return static_cast<ssize_t>(size);
}

RETAP_EXPORT int getentropy(void* bytes, std::size_t size) {
  if (!RETAP_GAME_CALLS()) {
    return RETAP_ORIGINAL(getentropy)(bytes, size);
  }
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
  if (!active() || RETAP_GAME_CALLS()) {
    RETAP_ORIGINAL(srand)(seed);
  }
}

RETAP_EXPORT void srandom(unsigned seed) noexcept {
  if (!active() || RETAP_GAME_CALLS()) {
    RETAP_ORIGINAL(srandom)(seed);
  }
}

RETAP_EXPORT pid_t getpid() noexcept {
  return RETAP_GAME_CALLS() && has_sdl() ? kPinnedProcessId : RETAP_ORIGINAL(getpid)();
}

RETAP_EXPORT int kill(pid_t process, int signal) noexcept {
  return RETAP_ORIGINAL(kill)(process == kPinnedProcessId ? RETAP_ORIGINAL(getpid)() : process,
                              signal);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
