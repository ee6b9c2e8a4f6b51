// The threads of the game's process: starting and joining them, and what the kernel says of them.

#include "runtime/threads.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <link.h>
#include <threads.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <mutex>
#include <utility>

namespace retap::preload::runtime {
namespace {

using ThreadFunction = void* (*)(void*);

struct Threads {
  std::mutex mutex;
  WorkerList workers;
  int last_number = 0;
  /// How many threads each has started for the game, and for each of the platform's libraries.
  std::map<std::pair<std::uint64_t, std::string>, int> children;
};

struct ThreadStart {
  ThreadFunction function = nullptr;
  void* argument = nullptr;
  std::uint64_t identity = 0;
  std::shared_ptr<Worker> worker{};
  bool waits_for_turn = false;
};

thread_local Worker* this_worker = nullptr;
thread_local std::uint64_t this_identity = 0x9e37'79b9'7f4a'7c15;  // the main thread's

template <typename Predicate>
WorkerList workers_that(Predicate predicate) {
  const PlatformCall platform;
  auto& threads = singleton<Threads>();
  const std::scoped_lock lock(threads.mutex);
  std::erase_if(threads.workers, [](const auto& worker) { return worker->ended.load(); });
  WorkerList found;
  for (const std::shared_ptr<Worker>& worker : threads.workers) {
    if (worker->id != game_thread() && predicate(*worker)) found.push_back(worker);
  }
  return found;
}

std::string library_of(ThreadFunction function) {
  dl_find_object object;
  if (_dl_find_object(reinterpret_cast<void*>(function), &object) != 0) return "unknown";
  const std::string_view path = object.dlfo_link_map->l_name;
  return std::string(path.substr(path.rfind('/') + 1));
}

void become_worker(Worker& worker) {
  // A key's destructor runs however the thread ends, also by `pthread_exit`.
  static const pthread_key_t ending = [] {
    pthread_key_t key{};
    pthread_key_create(&key, [](void*) {
      std::exchange(this_worker, nullptr)->ended = true;
      note_rest();
    });
    return key;
  }();
  pthread_setspecific(ending, &worker);
  this_worker = &worker;
  worker.id = gettid();
}

std::pair<ThreadFunction, void*> begin_thread(ThreadStart* given) {
  const std::unique_ptr<ThreadStart> start(given);
  // A thread that is cancelled is unwound by the system's runtime. Ours aborts at a cleanup in this
  // library, such as a sanitizer adds, unless it has unwound something itself before.
  _Unwind_Backtrace([](_Unwind_Context*, void*) { return _URC_END_OF_STACK; }, nullptr);
  this_identity = start->identity;
  if (start->worker) become_worker(*start->worker);
  if (start->waits_for_turn) wait({.is_ready = [] { return true; }});
  return {start->function, start->argument};
}

void* run_thread(void* start) {
  const auto [function, argument] = begin_thread(static_cast<ThreadStart*>(start));
  return function(argument);
}

/// The platform starts other threads with a display than without, so each library counts its own.
ThreadStart register_thread(ThreadFunction function, void* argument, bool is_worker) {
  const std::string owner = is_worker ? "" : library_of(function);
  const PlatformCall platform;
  auto& threads = singleton<Threads>();
  const std::scoped_lock lock(threads.mutex);
  const int place = ++threads.children[{this_identity, owner}];
  ThreadStart start{function, argument,
                    std::hash<std::string>()(std::to_string(this_identity) + "/" + owner + "/" +
                                             std::to_string(place))};
  if (is_worker) {
    start.worker = threads.workers.emplace_back(std::make_shared<Worker>());
    start.worker->number = ++threads.last_number;
    start.waits_for_turn = takes_turns();
  }
  return start;
}

int start_thread(pthread_t* thread, const pthread_attr_t* attributes, ThreadFunction function,
                 void* argument, bool is_worker) {
  auto* start = new ThreadStart(register_thread(function, argument, is_worker));
  const std::shared_ptr<Worker> worker = start->worker;
  const int error = RETAP_ORIGINAL(pthread_create)(thread, attributes, run_thread, start);
  if (error != 0) {
    delete start;
    if (worker) worker->ended = true;
  } else if (worker) {
    worker->thread = *thread;
    if (can_advance()) wait_for_workers();
  }
  return error;
}

/// Returns false if the deadline came first.
bool wait_for_end(pthread_t thread, Micros deadline) {
  const WorkerList found = workers_that([&](const Worker& one) { return one.thread == thread; });
  if (found.empty() || found[0].get() == this_worker) return true;
  const Micros began = elapsed();
  const Wait end{.is_ready = [&] { return found[0]->ended.load(); }, .deadline = deadline};
  WaitResult result = wait(end);
  while (result == WaitResult::interrupted) result = wait(end);
  // Takes of version 0.1.0 have a join last whole milliseconds.
  const Micros took = elapsed() - began;
  const Micros rest = std::chrono::ceil<std::chrono::milliseconds>(took) - took;
  if (deadline == kNever && rest > Micros{}) note_wait(rest);
  return result == WaitResult::ready;
}

/// A copy of the game has none of the original's idle threads, which their libraries join at the
/// end.
bool was_left_in_original(pthread_t thread) {
  clockid_t clock{};
  return original_process != 0 && pthread_getcpuclockid(thread, &clock) == 0 &&
         clock_getres(clock, nullptr) != 0 && pthread_getcpuclockid(thread, &clock) == 0;
}

int join_thread(pthread_t thread, void** result, Micros deadline) {
  if (was_left_in_original(thread)) {
    if (result != nullptr) *result = nullptr;
    return 0;
  }
  const bool follows_clock = deadline != kNever || takes_turns();
  if (follows_clock && !wait_for_end(thread, deadline)) return ETIMEDOUT;
  return RETAP_ORIGINAL(pthread_join)(thread, result);
}

bool is_worker_thread(pthread_t thread) {
  return !workers_that([&](const Worker& one) { return one.thread == thread; }).empty();
}

}  // namespace

Worker* current_worker() { return this_worker; }

WorkerList living_workers() {
  return workers_that([](const Worker&) { return true; });
}

WorkerList unparked_workers() {
  return workers_that([](const Worker& worker) { return !worker.parked && !worker.never_pauses; });
}

std::uint64_t thread_identity() { return this_identity; }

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

Micros cpu_time(pid_t thread) {
  // The kernel's number for a thread's clock, as `pthread_getcpuclockid` works it out.
  const auto clock = static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3U | 6U);
  timespec used{};
  RETAP_ORIGINAL(clock_gettime)(clock, &used);
  return to_micros(used);
}

bool has_busy_thread() {
  const WorkerList ignored =
      workers_that([](const Worker& one) { return one.never_pauses.load(); });
  const pid_t caller = gettid();
  DIR* threads = opendir("/proc/self/task");
  if (threads == nullptr) return false;
  bool found = false;
  for (const dirent* entry = nullptr; !found && (entry = readdir(threads)) != nullptr;) {
    const pid_t id = std::atoi(entry->d_name);
    found = id != 0 && id != caller &&
            std::ranges::none_of(ignored, [&](const auto& one) { return one->id == id; }) &&
            is_busy(id);
  }
  closedir(threads);
  return found;
}

// The C library's headers give these parameters reserved names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

RETAP_EXPORT int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                                ThreadFunction function, void* argument) noexcept {
  return active() ? start_thread(thread, attributes, function, argument, RETAP_GAME_CALLS())
                  : RETAP_ORIGINAL(pthread_create)(thread, attributes, function, argument);
}

RETAP_EXPORT int pthread_join(pthread_t thread, void** result) {
  return join_thread(thread, result, kNever);
}

RETAP_EXPORT int pthread_clockjoin_np(pthread_t thread, void** result, clockid_t clock,
                                      const timespec* time) {
  return RETAP_GAME_CALLS() && time != nullptr && is_valid(*time) && is_worker_thread(thread)
             ? join_thread(thread, result, deadline_at(clock, *time))
             : RETAP_ORIGINAL(pthread_clockjoin_np)(thread, result, clock, time);
}

RETAP_EXPORT int pthread_timedjoin_np(pthread_t thread, void** result, const timespec* time) {
  return RETAP_GAME_CALLS() && time != nullptr && is_valid(*time) && is_worker_thread(thread)
             ? join_thread(thread, result, deadline_at(CLOCK_REALTIME, *time))
             : RETAP_ORIGINAL(pthread_timedjoin_np)(thread, result, time);
}

RETAP_EXPORT int pthread_cancel(pthread_t thread) {
  const int error = RETAP_ORIGINAL(pthread_cancel)(thread);
  interrupt_wait(thread);
  return error;
}

RETAP_EXPORT int sched_yield() noexcept {
  if (RETAP_GAME_WAITS()) yield_turn();
  return RETAP_ORIGINAL(sched_yield)();
}

// ---- C11's functions do not call the ones above ----

RETAP_EXPORT int thrd_create(thrd_t* thread, thrd_start_t function, void* argument) {
  if (!RETAP_GAME_CALLS()) return RETAP_ORIGINAL(thrd_create)(thread, function, argument);
  using Call = std::pair<thrd_start_t, void*>;
  const ThreadFunction run = [](void* context) {
    const Call call = *static_cast<Call*>(context);
    delete static_cast<Call*>(context);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): this is how `thrd_join` gets the result
    return reinterpret_cast<void*>(static_cast<std::intptr_t>(call.first(call.second)));
  };
  auto* call = new Call(function, argument);
  if (start_thread(thread, nullptr, run, call, true) == 0) return thrd_success;
  delete call;
  return thrd_error;
}

RETAP_EXPORT int thrd_join(thrd_t thread, int* result) {
  if (takes_turns()) wait_for_end(thread, kNever);
  return RETAP_ORIGINAL(thrd_join)(thread, result);
}

RETAP_EXPORT void thrd_yield() {
  if (RETAP_GAME_WAITS()) yield_turn();
  RETAP_ORIGINAL(thrd_yield)();
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace retap::preload::runtime
