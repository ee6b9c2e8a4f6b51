#pragma once

#include <dlfcn.h>
#include <sys/types.h>

#include <cstdint>

/// Replaces a function of the C library.
#define RETAP_EXPORT extern "C" __attribute__((visibility("default")))

/// The function that ours replaces.
#define RETAP_ORIGINAL(name)                                                                   \
  ([] {                                                                                        \
    static const auto original = reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name)); \
    return original;                                                                           \
  }())

/// In a replacement: whether the game is the caller.
#define RETAP_GAME_CALLS() retap::preload::is_game_code(__builtin_return_address(0))

namespace retap::preload {

/// Whether retap started this process, and it is not a child of the game.
bool active();
/// From now on, this process is the game, and its children are left alone.
void become_the_game();

std::uint64_t run_seed();
std::int64_t run_date();

/// False for SDL and the display and sound libraries under it. They do different things with a
/// display and without one, so they get the real clocks and must not disturb the game's.
bool is_game_code(void* address);

/// The game's thread is the only one that moves the clock. It is the main thread, until another
/// starts SDL's video.
bool on_game_thread();
void claim_game_thread();
pid_t game_thread();

/// Whether the game's thread is within a `PlatformCall`, such as a wait for retap or the display.
bool waits_for_platform();

/// While one exists, nothing that this thread calls counts as the game's code.
class PlatformCall {
 public:
  PlatformCall();
  PlatformCall(const PlatformCall&) = delete;
  PlatformCall& operator=(const PlatformCall&) = delete;
  ~PlatformCall();
};

/// `function(arguments...)`, as a `PlatformCall`.
template <typename Function, typename... Arguments>
auto as_platform(Function function, Arguments... arguments) {
  const PlatformCall platform;
  return function(arguments...);
}

}  // namespace retap::preload
