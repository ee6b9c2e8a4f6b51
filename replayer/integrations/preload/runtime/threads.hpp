// The game's threads and their waits. scheduler.cpp says how they take turns.

#pragma once

#include <pthread.h>
#include <semaphore.h>

#include <atomic>
#include <memory>

#include "runtime/internal.hpp"

/// In a replacement for a wait: whether the game is the caller. This library's own locks are not.
#define RETAP_GAME_WAITS() is_game_wait(__builtin_return_address(0))

namespace retap::preload::runtime {

// ---- process.cpp ----

bool is_game_wait(void* address);
bool in_game_call();

// ---- threads.cpp ----

/// How long the wall clock runs before the game's does, for something that retap cannot follow.
inline constexpr Micros kGraceTime = std::chrono::seconds{1};

/// A thread that the game started.
struct Worker {
  int number = 0;  ///< in the order of their starts
  std::atomic<pthread_t> thread{};
  std::atomic<pid_t> id = 0;
  std::atomic<bool> parked = false;  ///< in `wait`, until it is resumed
  std::atomic<bool> ended = false;
  std::atomic<bool> never_pauses = false;  ///< so it is no longer waited for
  std::atomic<bool> uses_opengl = false;
  // These two are for the game's thread.
  Micros cpu_time_at_rest{};
  Micros grace_left = kGraceTime;
};

using WorkerList = std::vector<std::shared_ptr<Worker>>;

/// Null on any other thread.
Worker* current_worker();
/// Without the game's thread, should that be one.
WorkerList living_workers();
/// Those that run, or wait in a call that retap does not replace.
WorkerList unparked_workers();
/// The same on every run, and different for each thread.
std::uint64_t thread_identity();

// What the kernel says of a thread. Call these within a `PlatformCall`.

/// Running, waiting for a processor, or waiting for the disk.
bool is_busy(pid_t thread);
Micros cpu_time(pid_t thread);
/// Any but the caller, and workers that never pause.
bool has_busy_thread();

// ---- scheduler.cpp ----

struct Wait {
  const void* object = nullptr;  ///< as `signal_waiters` names it
  /// Any thread may ask, so it must change nothing. Without it, only a signal ends the wait early.
  std::function<bool()> is_ready{};
  Micros deadline = kNever;  ///< by `elapsed`
  bool in_order = false;     ///< only the first that waits for `object` can be ready
  /// Called once a signal can no longer be missed.
  std::function<void()> on_queued{};
  /// Whether another process may end the wait.
  std::function<bool()> is_external{};
};

/// `interrupted` is by a signal handler, or by `pthread_cancel`. A cancellation point then calls
/// `pthread_testcancel`.
enum class WaitResult : std::uint8_t { ready, timed_out, interrupted };

WaitResult wait(const Wait& awaited);
/// Whether this process has the game's clock to wait by. A launcher script has not.
bool has_game_clock();
/// Whether the caller's waits with no timeout must go through `wait` too.
bool takes_turns();
/// Returns how many there were, at most `count`.
int signal_waiters(const void* object, int count);
bool has_waiters(const void* object);
/// The same at no cost, but sometimes true when there are none.
bool may_have_waiters(const void* object);
void interrupt_wait(pthread_t thread);
/// Lets the threads that are ready run first.
void yield_turn();
/// The caller has unlocked, posted or signalled it.
void note_release(const void* object);
/// A worker has ended.
void note_rest();
/// The caller asks again and again for something that only time can bring.
void note_busy_wait();

// ---- clocks.cpp. Deadlines are by `elapsed` ----

/// What this clock shows when the game starts.
Micros clock_origin(clockid_t clock);
timespec read_clock(clockid_t clock);
bool is_valid(const timespec& time);
Micros deadline_at(clockid_t clock, const timespec& time);
Micros deadline_after(Micros span);

// ---- randomness.cpp ----

/// If the path names the kernel's random numbers: a file of the run's instead.
std::optional<int> open_random_file(std::string_view path);

// ---- process_id.cpp ----

/// The kernel's id for the one that the game knows.
pid_t real_process_id(pid_t process);

}  // namespace retap::preload::runtime
