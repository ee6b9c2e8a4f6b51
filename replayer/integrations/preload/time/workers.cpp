#include "time/workers.hpp"

#include <fcntl.h>
#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "libc/callers.hpp"
#include "libc/clocks.hpp"
#include "libc/lasting.hpp"
#include "time/alarms.hpp"
#include "time/timeline.hpp"

namespace retap::preload::workers {
namespace {

using namespace std::chrono_literals;

/// A thread that uses this much of a processor with no pause is not waited for again.
constexpr Micros kLongestTask = 3s;
/// The game's thread is held up if it waits this long for anything but retap.
constexpr Micros kLongestHoldUp = 100ms;

struct Worker {
  void* (*function)(void*) = nullptr;
  void* argument = nullptr;
  pthread_t thread{};
  std::atomic<pid_t> id = 0;
  clockid_t work_clock{};  ///< set before `id`
  std::atomic<bool> ended = false;
  Micros work_when_settled{};
  bool never_pauses = false;
};

struct Workers {
  std::mutex mutex;
  std::list<std::shared_ptr<Worker>> all;

  std::list<std::shared_ptr<Worker>> alive() {
    const std::scoped_lock lock(mutex);
    all.remove_if([](const auto& worker) { return worker->ended.load(); });
    return all;
  }
};

thread_local bool starting_for_game = false;
std::atomic<int> sleepers = 0;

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

/// The processor time that it has used.
Micros work_of(const Worker& worker) {
  timespec work{};
  clock_gettime(worker.work_clock, &work);
  return to_micros(work);
}

/// That of them all, unless one is busy.
std::optional<Micros> work_if_quiet(const std::list<std::shared_ptr<Worker>>& workers) {
  Micros total{};
  for (const std::shared_ptr<Worker>& worker : workers) {
    if (worker->never_pauses) continue;
    if (worker->id == 0) return std::nullopt;
    if (is_busy(worker->id)) {
      worker->never_pauses = work_of(*worker) - worker->work_when_settled > kLongestTask;
      return std::nullopt;
    }
    total += work_of(*worker);
  }
  return total;
}

void* run_worker(void* handed) {
  Worker& worker = *static_cast<Worker*>(handed);
  // A key's destructor runs however the thread ends, also by `pthread_exit`.
  static const pthread_key_t ending = [] {
    pthread_key_t key{};
    pthread_key_create(&key, [](void* ended) { static_cast<Worker*>(ended)->ended = true; });
    return key;
  }();
  pthread_setspecific(ending, &worker);
  pthread_getcpuclockid(pthread_self(), &worker.work_clock);
  worker.id = gettid();
  return worker.function(worker.argument);
}

/// A semaphore, since posting one makes its waiter busy at once.
struct Wakening {
  Wakening() { sem_init(&due, 0, 0); }
  sem_t due{};
};

}  // namespace

int start(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*),
          void* argument) {
  auto& workers = lasting<Workers>();
  std::unique_lock lock(workers.mutex);
  Worker& worker = *workers.all.emplace_back(std::make_shared<Worker>(function, argument));
  const int error = RETAP_ORIGINAL(pthread_create)(thread, attributes, run_worker, &worker);
  if (error != 0) {
    workers.all.pop_back();
    return error;
  }
  worker.thread = *thread;
  lock.unlock();
  if (timeline::can_advance()) settle();
  return 0;
}

bool is_alive(pthread_t thread) {
  return std::ranges::any_of(lasting<Workers>().alive(),
                             [&](const auto& worker) { return worker->thread == thread; });
}

void settle() {
  const PlatformCall platform;
  // One may wake another behind the back of a single look, so two looks must agree.
  for (std::optional<Micros> before;;) {
    const auto workers = lasting<Workers>().alive();
    const std::optional<Micros> work = work_if_quiet(workers);
    if (work && (workers.empty() || work == before)) {
      for (const auto& worker : workers) worker->work_when_settled = work_of(*worker);
      return;
    }
    if (!work) std::this_thread::sleep_for(50us);
    before = work;
  }
}

void sleep_for(Micros span) {
  const PlatformCall platform;
  span = std::max<Micros>(span, 1ms);
  const auto wakening = std::make_shared<Wakening>();
  const int alarm = add_alarm(timeline::now() + span, [wakening] {
    sem_post(&wakening->due);
    return kNever;
  });
  // Once the game's thread has been held up at some time of its clock, it is taken to stay so.
  static std::atomic<Micros> held_up_at{-1us};
  ++sleepers;
  while (true) {
    const Micros clock = timeline::elapsed();
    const Micros wait = held_up_at.load() == clock ? span : std::max(span, kLongestHoldUp);
    const timespec deadline = to_timespec(timeline::wall_time() + wait);
    if (sem_clockwait(&wakening->due, CLOCK_MONOTONIC, &deadline) == 0) break;
    if (clock == timeline::elapsed() && !waits_for_platform() && !is_busy(game_thread())) {
      held_up_at = clock;
      remove_alarm(alarm);
      break;
    }
  }
  --sleepers;
}

bool any_asleep() { return sleepers > 0; }

StartingForGame::StartingForGame() { starting_for_game = true; }
StartingForGame::~StartingForGame() { starting_for_game = false; }
bool StartingForGame::now() { return starting_for_game; }

}  // namespace retap::preload::workers
