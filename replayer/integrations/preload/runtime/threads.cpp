// The threads that a game starts, called workers here. Its clock stands still while one of them
// has work to do, so that loading in the background ends in the same frame on every run.
//
// Workers run freely, and nothing is known of their locks. The kernel says whether each is busy,
// and how much processor time it has used. They are all at rest when none is busy and that time is
// the same at two looks in a row. A worker's sleep is a timer on the game's clock.

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <mutex>
#include <thread>

#include "runtime/internal.hpp"

namespace retap::preload::runtime {
namespace {

using namespace std::chrono_literals;

/// A thread that uses this much of a processor with no pause is not waited for again.
constexpr Micros kLongestTask = 3s;
/// The game's thread is blocked if it waits this long for anything but the platform.
constexpr Micros kBlockedAfter = 100ms;

struct Worker {
  void* (*function)(void*) = nullptr;
  void* argument = nullptr;
  pthread_t thread{};
  std::atomic<pid_t> id = 0;
  clockid_t cpu_clock{};  ///< set before `id`
  std::atomic<bool> ended = false;
  Micros cpu_time_at_rest{};
  bool never_pauses = false;
};

using WorkerList = std::vector<std::shared_ptr<Worker>>;

struct Workers {
  std::mutex mutex;
  WorkerList all;
};

thread_local bool starting_game_thread = false;
std::atomic<int> sleeping_workers = 0;

WorkerList living_workers() {
  auto& workers = singleton<Workers>();
  const std::scoped_lock lock(workers.mutex);
  std::erase_if(workers.all, [](const auto& worker) { return worker->ended.load(); });
  return workers.all;
}

bool is_living_worker(pthread_t thread) {
  return std::ranges::any_of(living_workers(),
                             [&](const auto& worker) { return worker->thread == thread; });
}

/// Running, waiting for a processor, or waiting for the disk.
bool is_busy(pid_t thread) {
  std::array<char, 64> status{};
  const int file =
      open(("/proc/self/task/" + std::to_string(thread) + "/stat").c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool was_read = read(file, status.data(), status.size() - 3) > 0;
  close(file);
  const char* name_end = was_read ? std::strrchr(status.data(), ')') : nullptr;
  return name_end != nullptr && (name_end[2] == 'R' || name_end[2] == 'D');
}

Micros cpu_time(const Worker& worker) {
  timespec used{};
  clock_gettime(worker.cpu_clock, &used);
  return to_micros(used);
}

std::optional<Micros> cpu_time_unless_busy(const WorkerList& workers) {
  Micros total{};
  for (const std::shared_ptr<Worker>& worker : workers) {
    if (worker->never_pauses) continue;
    if (worker->id == 0) return std::nullopt;
    if (is_busy(worker->id)) {
      worker->never_pauses = cpu_time(*worker) - worker->cpu_time_at_rest > kLongestTask;
      return std::nullopt;
    }
    total += cpu_time(*worker);
  }
  return total;
}

void* run_worker(void* context) {
  Worker& worker = *static_cast<Worker*>(context);
  // A key's destructor runs however the thread ends, also by `pthread_exit`.
  static const pthread_key_t ending = [] {
    pthread_key_t key{};
    pthread_key_create(&key, [](void* ended) { static_cast<Worker*>(ended)->ended = true; });
    return key;
  }();
  pthread_setspecific(ending, &worker);
  pthread_getcpuclockid(pthread_self(), &worker.cpu_clock);
  worker.id = gettid();
  return worker.function(worker.argument);
}

int start_worker(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*),
                 void* argument) {
  auto& workers = singleton<Workers>();
  std::unique_lock lock(workers.mutex);
  Worker& worker = *workers.all.emplace_back(std::make_shared<Worker>());
  worker.function = function;
  worker.argument = argument;
  const int error = RETAP_ORIGINAL(pthread_create)(thread, attributes, run_worker, &worker);
  if (error != 0) {
    workers.all.pop_back();
    return error;
  }
  worker.thread = *thread;
  lock.unlock();
  if (can_advance()) wait_for_workers();
  return 0;
}

}  // namespace

GameThreadStart::GameThreadStart() { starting_game_thread = true; }
GameThreadStart::~GameThreadStart() { starting_game_thread = false; }

void wait_for_workers() {
  const PlatformCall platform;
  // One may wake another behind the back of a single look, so two looks must agree.
  for (std::optional<Micros> before;;) {
    const WorkerList workers = living_workers();
    const std::optional<Micros> used = cpu_time_unless_busy(workers);
    if (used && (workers.empty() || used == before)) {
      for (const auto& worker : workers) worker->cpu_time_at_rest = cpu_time(*worker);
      return;
    }
    if (!used) std::this_thread::sleep_for(50us);
    before = used;
  }
}

/// If the game's thread is blocked, perhaps by this one, the wall clock counts instead.
void sleep_as_worker(Micros span) {
  const PlatformCall platform;
  span = std::max<Micros>(span, 1ms);
  // A semaphore, since posting one makes its waiter busy at once.
  const auto wake_up = std::make_shared<sem_t>();
  sem_init(wake_up.get(), 0, 0);
  const int timer = add_timer(TimerOwner::library, now() + span, [wake_up] {
    sem_post(wake_up.get());
    return kNever;
  });
  // Once the game's thread has been blocked at some time of its clock, it is taken to stay so.
  static std::atomic<Micros> blocked_at{-1us};
  ++sleeping_workers;
  while (true) {
    const Micros clock = elapsed();
    const Micros timeout = blocked_at.load() == clock ? span : std::max(span, kBlockedAfter);
    const timespec deadline = to_timespec(wall_time() + timeout);
    if (sem_clockwait(wake_up.get(), CLOCK_MONOTONIC, &deadline) == 0) break;
    if (clock == elapsed() && !game_thread_in_platform() && !is_busy(game_thread())) {
      blocked_at = clock;
      remove_timer(TimerOwner::library, timer);
      break;
    }
  }
  --sleeping_workers;
}

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

RETAP_EXPORT int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                                void* (*function)(void*), void* argument) noexcept {
  return RETAP_GAME_CALLS() || starting_game_thread
             ? start_worker(thread, attributes, function, argument)
             : RETAP_ORIGINAL(pthread_create)(thread, attributes, function, argument);
}

/// The thread may be asleep by the game's clock, which then has to move.
RETAP_EXPORT int pthread_join(pthread_t thread, void** result) {
  if (can_advance() && is_living_worker(thread)) {
    wait_for_workers();
    while (is_living_worker(thread) && sleeping_workers > 0) note_wait(1ms);
  }
  return RETAP_ORIGINAL(pthread_join)(thread, result);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace retap::preload::runtime
