#include "libc/callers.hpp"

#include <link.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "link/environment.hpp"

namespace retap::preload {
namespace {

// The cryptographic libraries are here so that they never get predictable random numbers.
constexpr auto kPlatformLibraries = std::to_array<std::string_view>(
    {"libSDL2-2.0", "libX",       "libxcb",    "libwayland", "libdecor",  "libdbus",
     "libudev",     "libsystemd", "libGL.",    "libGLX",     "libEGL",    "libgallium",
     "libLLVM",     "libdrm",     "libnvidia", "libasound",  "libpulse",  "libpipewire",
     "libspa",      "libjack",    "libopenal", "libglib",    "libgomp",   "libfluidsynth",
     "libjemalloc", "libcrypto",  "libssl",    "libgnutls",  "libgcrypt", "libsodium"});

struct Pinned {
  bool active = false;
  std::uint64_t seed = 0;
  std::int64_t date = 0;
};

Pinned& pinned() {
  static Pinned values = [] {
    const char* seed = std::getenv(kSeedVariable);
    const char* date = std::getenv(kDateVariable);
    return seed != nullptr && date != nullptr
               ? Pinned{true, std::strtoull(seed, nullptr, 10), std::strtoll(date, nullptr, 10)}
               : Pinned{};
  }();
  return values;
}

bool is_platform_library(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return name.ends_with("_dri.so") ||
         std::ranges::any_of(kPlatformLibraries,
                             [&](std::string_view start) { return name.starts_with(start); });
}

thread_local int platform_calls = 0;
std::atomic<pid_t> claimed_thread = 0;
std::atomic<bool> game_thread_in_platform = false;

pid_t this_thread() {
  thread_local const pid_t id = gettid();
  return id;
}

/// Whole lines keep their order between the two streams, and survive a crash.
__attribute__((constructor)) void print_by_the_line() {
  if (active()) {
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  }
}

}  // namespace

bool active() { return pinned().active; }

void become_the_game() {
  unsetenv(kSeedVariable);
  unsetenv("SDL_DYNAMIC_API");
  pthread_atfork(nullptr, nullptr, [] { pinned().active = false; });
}

std::uint64_t run_seed() { return pinned().seed; }
std::int64_t run_date() { return pinned().date; }

bool is_game_code(void* address) {
  if (platform_calls > 0 || !active()) {
    return false;
  }
  dl_find_object object;
  if (_dl_find_object(address, &object) != 0) {
    return true;  // compiled just in time
  }
  thread_local const link_map* last_game_object = nullptr;
  if (object.dlfo_link_map != last_game_object &&
      is_platform_library(object.dlfo_link_map->l_name)) {
    return false;
  }
  last_game_object = object.dlfo_link_map;
  return true;
}

pid_t game_thread() {
  static const auto main_thread = static_cast<pid_t>(syscall(SYS_getpid));
  const pid_t claimed = claimed_thread;
  return claimed != 0 ? claimed : main_thread;
}

bool on_game_thread() { return active() && this_thread() == game_thread(); }

void claim_game_thread() { claimed_thread = this_thread(); }

bool waits_for_platform() { return game_thread_in_platform; }

PlatformCall::PlatformCall() {
  if (++platform_calls == 1 && on_game_thread()) game_thread_in_platform = true;
}

PlatformCall::~PlatformCall() {
  if (--platform_calls == 0 && on_game_thread()) game_thread_in_platform = false;
}

}  // namespace retap::preload
