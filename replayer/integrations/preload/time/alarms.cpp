#include "time/alarms.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "libc/lasting.hpp"

namespace retap::preload {
namespace {

struct Alarm {
  Micros due{};
  std::function<Micros()> ring;
};

struct Alarms {
  std::mutex mutex;
  std::map<int, Alarm> by_id;
  int last_id = 0;

  auto earliest() {
    return std::ranges::min_element(by_id, {}, [](const auto& entry) { return entry.second.due; });
  }
};

}  // namespace

int add_alarm(Micros due, std::function<Micros()> ring) {
  auto& alarms = lasting<Alarms>();
  const std::scoped_lock lock(alarms.mutex);
  alarms.by_id[++alarms.last_id] = {due, std::move(ring)};
  return alarms.last_id;
}

bool remove_alarm(int id) {
  auto& alarms = lasting<Alarms>();
  const std::scoped_lock lock(alarms.mutex);
  return alarms.by_id.erase(id) > 0;
}

Micros next_alarm() {
  auto& alarms = lasting<Alarms>();
  const std::scoped_lock lock(alarms.mutex);
  return alarms.by_id.empty() ? kNever : alarms.earliest()->second.due;
}

void ring_alarm(Micros time) {
  auto& alarms = lasting<Alarms>();
  std::unique_lock lock(alarms.mutex);
  if (alarms.by_id.empty() || alarms.earliest()->second.due > time) {
    return;
  }
  const auto [id, alarm] = *alarms.earliest();  // a copy: it may remove itself
  lock.unlock();
  const Micros again = alarm.ring();
  lock.lock();
  if (again == kNever) {
    alarms.by_id.erase(id);
  } else if (alarms.by_id.contains(id)) {
    alarms.by_id[id].due = again;
  }
}

}  // namespace retap::preload
