// Which process, which thread and which code are the game's.
//
// The library is loaded into every process that retap's command starts: a launcher script, the
// game, and the game's children. All up to the game get the run's date and seed. The first to call
// a back end is the game, and from then on new processes are left alone.
//
// Within the game, a replaced function of the C library looks at its return address. The platform
// (the API, and the display and sound libraries under it) does different things with a display and
// without one. So it gets the real function, and cannot disturb what the game sees.

#include <link.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "runtime/environment.hpp"
#include "runtime/threads.hpp"

namespace retap::preload::runtime {
namespace {

// The cryptographic libraries are here so that they never get predictable random numbers.
constexpr auto kPlatformLibraries = std::to_array<std::string_view>(
    {"libX",       "libxcb",    "libwayland", "libdecor",  "libdbus",       "libudev",
     "libsystemd", "libGL.",    "libGLX",     "libEGL",    "libgallium",    "libLLVM",
     "libdrm",     "libnvidia", "libasound",  "libpulse",  "libpipewire",   "libspa",
     "libjack",    "libopenal", "libglib",    "libgomp",   "libfluidsynth", "libjemalloc",
     "libcrypto",  "libssl",    "libgnutls",  "libgcrypt", "libsodium",     "libtcmalloc",
     "libmimalloc"});

struct RunVariables {
  bool active = false;
  std::uint64_t seed = 0;
  std::int64_t date = 0;
};

RunVariables& run_variables() {
  static RunVariables values = [] {
    const char* seed = std::getenv(kSeedVariable);
    const char* date = std::getenv(kDateVariable);
    if (seed == nullptr || date == nullptr) return RunVariables{};
    return RunVariables{true, std::strtoull(seed, nullptr, 10), std::strtoll(date, nullptr, 10)};
  }();
  return values;
}

bool is_platform_library(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return is_api_library(name) || name.ends_with("_dri.so") ||
         std::ranges::any_of(kPlatformLibraries,
                             [&](std::string_view prefix) { return name.starts_with(prefix); });
}

thread_local int platform_depth = 0;
thread_local bool game_call = false;
std::atomic<pid_t> claimed_thread = 0;
std::atomic<bool> game_in_platform = false;

thread_local pid_t thread_id = 0;

pid_t current_thread() { return thread_id != 0 ? thread_id : thread_id = gettid(); }

/// Whole lines keep their order between the two streams, and survive a crash.
__attribute__((constructor)) void buffer_by_line() {
  if (active()) std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
}

}  // namespace

bool active() { return run_variables().active; }
std::uint64_t run_seed() { return run_variables().seed; }
std::int64_t run_date() { return run_variables().date; }

void attach(const Backend& hooks) {
  assert(backend.has_event_queue == nullptr && "a game has one back end");
  backend = hooks;
  unsetenv(kSeedVariable);
  pthread_atfork(nullptr, nullptr, [] { run_variables().active = false; });
}

bool is_game_code(void* address) {
  if (platform_depth > 0 || !active()) return false;
  if (game_call) return true;
  dl_find_object object;
  if (_dl_find_object(address, &object) != 0) return true;  // compiled just in time
  thread_local const link_map* last_game_object = nullptr;
  if (object.dlfo_link_map != last_game_object &&
      is_platform_library(object.dlfo_link_map->l_name)) {
    return false;
  }
  last_game_object = object.dlfo_link_map;
  return true;
}

bool is_game_wait(void* address) {
  if (!is_game_code(address)) return false;
  dl_find_object own;
  return game_call || _dl_find_object(&claimed_thread, &own) != 0 || address < own.dlfo_map_start ||
         address >= own.dlfo_map_end;
}

bool in_game_call() { return game_call && platform_depth == 0; }

pid_t game_thread() {
  static const auto main_thread = static_cast<pid_t>(syscall(SYS_getpid));
  const pid_t claimed = claimed_thread;
  return claimed != 0 ? claimed : main_thread;
}

bool on_game_thread() { return active() && current_thread() == game_thread(); }

void claim_game_thread() { claimed_thread = thread_id = gettid(); }

bool game_thread_in_platform() { return game_in_platform; }

GameCall::GameCall(bool is_games) : outer_(std::exchange(game_call, is_games)) {}
GameCall::~GameCall() { game_call = outer_; }

PlatformCall::PlatformCall() {
  if (++platform_depth == 1 && on_game_thread()) game_in_platform = true;
}

PlatformCall::~PlatformCall() {
  assert(platform_depth > 0);
  if (--platform_depth == 0 && on_game_thread()) game_in_platform = false;
}

}  // namespace retap::preload::runtime
