#include "sdl/timers.hpp"

#include <algorithm>
#include <memory>
#include <mutex>
#include <set>

#include "libc/clocks.hpp"
#include "libc/lasting.hpp"
#include "sdl/real.hpp"
#include "time/alarms.hpp"
#include "time/timeline.hpp"

namespace retap::preload {
namespace {

using std::chrono::milliseconds;

struct Timers {
  std::mutex mutex;
  std::set<SDL_TimerID> ids;
};

Uint64 read_ticks() {
  timeline::read();
  return std::chrono::floor<milliseconds>(timeline::now()).count();
}

SDL_TimerID add_timer(Uint32 interval, SDL_TimerCallback callback, void* data) {
  const auto current = std::make_shared<Uint32>(interval);
  const SDL_TimerID id = add_alarm(timeline::now() + milliseconds{interval}, [=] {
    *current = callback(*current, data);
    return *current == 0 ? kNever : timeline::now() + milliseconds{*current};
  });
  const std::scoped_lock lock(lasting<Timers>().mutex);
  lasting<Timers>().ids.insert(id);
  return id;
}

SDL_bool remove_timer(SDL_TimerID id) {
  const std::scoped_lock lock(lasting<Timers>().mutex);
  return sdl_bool(lasting<Timers>().ids.erase(id) > 0 && remove_alarm(id));
}

}  // namespace

Uint32 ticks_at(Micros time) {
  return static_cast<Uint32>(std::chrono::floor<milliseconds>(time).count());
}

void remove_all_timers() {
  const std::scoped_lock lock(lasting<Timers>().mutex);
  std::ranges::for_each(lasting<Timers>().ids, remove_alarm);
  lasting<Timers>().ids.clear();
}

void replace_time(Sdl& sdl) {
  sdl.GetTicks = [] { return static_cast<Uint32>(read_ticks()); };
  sdl.GetTicks64 = read_ticks;
  sdl.GetPerformanceFrequency = []() -> Uint64 { return std::nano::den; };
  sdl.GetPerformanceCounter = []() -> Uint64 {
    return std::chrono::nanoseconds{clock_origin(CLOCK_MONOTONIC) + timeline::read()}.count();
  };
  sdl.Delay = [](Uint32 span) { timeline::sleep_for(milliseconds{span}); };
  sdl.AddTimer = add_timer;
  sdl.RemoveTimer = remove_timer;
}

}  // namespace retap::preload
