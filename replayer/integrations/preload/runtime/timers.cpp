// Timers, for the game's own callbacks, its audio and its sleeping threads. An API would give each
// a thread. Here they run on the game's, as its clock passes them, so that every run has them at
// the same points.

#include <algorithm>
#include <cassert>
#include <mutex>

#include "runtime/internal.hpp"

namespace retap::preload::runtime {
namespace {

struct Timer {
  TimerOwner owner{};
  Micros due{};  ///< by `elapsed`, which does not begin again at `start`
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

}  // namespace

int add_timer(TimerOwner owner, Micros due, std::function<Micros()> callback) {
  auto& timers = singleton<Timers>();
  const std::scoped_lock lock(timers.mutex);
  timers.by_id[++timers.last_id] = {owner, due + startup_time(), std::move(callback)};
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
  return timers.by_id.empty() ? kNever : timers.earliest()->second.due - startup_time();
}

void run_timer(Micros time) {
  auto& timers = singleton<Timers>();
  std::unique_lock lock(timers.mutex);
  if (timers.by_id.empty() || timers.earliest()->second.due > time + startup_time()) return;
  auto [id, timer] = *timers.earliest();  // a copy: it may remove itself
  lock.unlock();
  const Micros due = timer.callback();
  lock.lock();
  if (due == kNever) {
    timers.by_id.erase(id);
  } else if (timers.by_id.contains(id)) {
    timer.due = due + startup_time();
    timers.by_id[id] = std::move(timer);  // with any state that the callback keeps
  }
}

}  // namespace retap::preload::runtime
