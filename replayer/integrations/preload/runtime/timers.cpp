// Timers, for the game's own callbacks, its audio and its sleeping threads. An API would give each
// a thread. Here they run on the game's, as its clock passes them, so that every run has them at
// the same points. A wait for what such a callback does must therefore move the clock itself.

#include <algorithm>
#include <atomic>
#include <cassert>
#include <mutex>

#include "runtime/internal.hpp"

namespace retap::preload::runtime {
namespace {

struct Timer {
  TimerOwner owner{};
  Micros due{};
  std::function<Micros()> callback;
};

struct Timers {
  std::mutex mutex;
  std::map<int, Timer> by_id;
  int last_id = 0;

  /// Of those that are due at once, the oldest.
  auto earliest() {
    assert(!by_id.empty());
    return std::ranges::min_element(by_id, {}, [](const auto& entry) { return entry.second.due; });
  }
};

/// The condition that the game's thread waits for while it moves the clock. It is in no real wait
/// then, so a signal would be lost; `note_signal` clears this instead.
std::atomic<const void*> awaited_condition = nullptr;

/// Runs `task` with the wait's mutex unlocked, and returns whether its condition was signalled.
template <typename Task>
bool signalled_during(const Wait& wait, Task task) {
  if (!wait.set_locked) {
    task();
    return false;
  }
  awaited_condition = wait.condition;
  wait.set_locked(false);
  task();
  wait.set_locked(true);
  return awaited_condition.exchange(nullptr) == nullptr;
}

}  // namespace

int add_timer(TimerOwner owner, Micros due, std::function<Micros()> callback) {
  auto& timers = singleton<Timers>();
  const std::scoped_lock lock(timers.mutex);
  timers.by_id[++timers.last_id] = {owner, due, std::move(callback)};
  return timers.last_id;
}

bool remove_timer(TimerOwner owner, int id) {
  auto& timers = singleton<Timers>();
  const std::scoped_lock lock(timers.mutex);
  const auto found = timers.by_id.find(id);
  if (found == timers.by_id.end() || found->second.owner != owner) return false;
  timers.by_id.erase(found);
  return true;
}

void remove_timers(TimerOwner owner) {
  auto& timers = singleton<Timers>();
  const std::scoped_lock lock(timers.mutex);
  std::erase_if(timers.by_id, [&](const auto& entry) { return entry.second.owner == owner; });
}

Micros next_timer_due() {
  auto& timers = singleton<Timers>();
  const std::scoped_lock lock(timers.mutex);
  return timers.by_id.empty() ? kNever : timers.earliest()->second.due;
}

void run_timer(Micros time) {
  auto& timers = singleton<Timers>();
  std::unique_lock lock(timers.mutex);
  if (timers.by_id.empty() || timers.earliest()->second.due > time) return;
  auto [id, timer] = *timers.earliest();  // a copy: it may remove itself
  lock.unlock();
  timer.due = timer.callback();
  lock.lock();
  if (timer.due == kNever) {
    timers.by_id.erase(id);
  } else if (timers.by_id.contains(id)) {
    timers.by_id[id] = std::move(timer);  // with any state that the callback keeps
  }
}

WaitResult wait_in_game_time(const Wait& wait, Micros timeout) {
  if (!can_advance()) return wait.attempt(timeout);
  const Micros deadline = timeout == kNever ? kNever : now() + timeout;
  if (wait.attempt({}) == WaitResult::done) return WaitResult::done;
  for (bool signalled = signalled_during(wait, wait_for_workers); !signalled;) {
    const Micros next = std::min(deadline, next_timer_due());
    if (next == kNever) return wait.attempt(kNever);  // only another thread can end it
    const WaitResult result = wait.attempt({});
    if (result != WaitResult::timed_out || now() >= deadline) return result;
    signalled = signalled_during(wait, [&] { note_wait(std::max(next - now(), Micros{1})); });
  }
  return WaitResult::done;
}

void note_signal(const void* condition) {
  awaited_condition.compare_exchange_strong(condition, nullptr);
}

}  // namespace retap::preload::runtime
