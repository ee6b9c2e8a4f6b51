// SDL's clocks, timers, waits and threads, on the runtime's clock.

#include <memory>
#include <random>

#include "sdl3/sdl3.hpp"

namespace retap::preload::sdl3 {
namespace {

using runtime::TimerOwner;
using runtime::WaitResult;

/// Rounded up, so that no wait ends early.
template <typename Unit>
Micros span_of(std::uint64_t count) {
  constexpr auto kLongest = std::chrono::duration_cast<Unit>(std::chrono::years{100}).count();
  return std::chrono::ceil<Micros>(Unit{std::min<std::uint64_t>(count, kLongest)});
}

template <typename Unit, typename Count>
Id add_game_timer(Count interval, Count (*callback)(void*, Id, Count), void* data) {
  const auto id = std::make_shared<Id>();
  const auto due = [](Count span) { return runtime::now() + span_of<Unit>(span); };
  return *id = runtime::add_timer(TimerOwner::game, due(interval), [=]() mutable {
    interval = callback(data, *id, interval);
    return interval == 0 ? kNever : due(interval);
  });
}

template <typename Unit, typename Count>
void delay(Count span) {
  runtime::sleep_for(span_of<Unit>(span));
}

std::int32_t to_sdl_timeout(Micros timeout) {
  return timeout == kNever
             ? -1
             : static_cast<std::int32_t>(std::chrono::floor<milliseconds>(timeout).count());
}

bool run_wait(const runtime::Wait& wait, std::int32_t timeout_ms) {
  return runtime::wait_in_game_time(wait, timeout_ms < 0 ? kNever : milliseconds{timeout_ms}) ==
         WaitResult::done;
}

WaitResult result_of(bool is_done) { return is_done ? WaitResult::done : WaitResult::timed_out; }

bool wait_for_semaphore(Semaphore* semaphore, std::int32_t timeout_ms) {
  const auto attempt = [=](Micros timeout) {
    return result_of(real.WaitSemaphoreTimeout(semaphore, to_sdl_timeout(timeout)));
  };
  return run_wait({attempt}, timeout_ms);
}

bool wait_for_condition(Condition* condition, Mutex* mutex, std::int32_t timeout_ms) {
  const auto attempt = [=](Micros timeout) {
    return result_of(real.WaitConditionTimeout(condition, mutex, to_sdl_timeout(timeout)));
  };
  const auto set_locked = [=](bool locked) { (locked ? real.LockMutex : real.UnlockMutex)(mutex); };
  return run_wait({attempt, condition, set_locked}, timeout_ms);
}

template <auto create>
void start_as_games(Sdl& sdl) {
  sdl.*create = [](auto... arguments) {
    const runtime::GameThreadStart starting;
    return (real.*create)(arguments...);
  };
}

void replace_threads(Sdl& sdl) {
  sdl.WaitSemaphoreTimeout = wait_for_semaphore;
  sdl.WaitSemaphore = [](Semaphore* semaphore) { wait_for_semaphore(semaphore, -1); };
  sdl.WaitConditionTimeout = wait_for_condition;
  sdl.WaitCondition = [](Condition* condition, Mutex* mutex) {
    wait_for_condition(condition, mutex, -1);
  };
  sdl.SignalCondition = [](Condition* condition) {
    runtime::note_signal(condition);
    real.SignalCondition(condition);
  };
  sdl.BroadcastCondition = [](Condition* condition) {
    runtime::note_signal(condition);
    real.BroadcastCondition(condition);
  };
  start_as_games<&Sdl::CreateThreadRuntime>(sdl);
  start_as_games<&Sdl::CreateThreadWithPropertiesRuntime>(sdl);
}

}  // namespace

void replace_time(Sdl& sdl) {
  sdl.GetTicks = []() -> std::uint64_t {
    return std::chrono::floor<milliseconds>(runtime::read_run_clock()).count();
  };
  sdl.GetTicksNS = []() -> std::uint64_t { return nanoseconds{runtime::read_run_clock()}.count(); };
  sdl.GetPerformanceFrequency = []() -> std::uint64_t { return std::nano::den; };
  sdl.GetPerformanceCounter = []() -> std::uint64_t {
    return nanoseconds{runtime::read_monotonic_clock()}.count();
  };
  sdl.GetCurrentTime = [](std::int64_t* time) {
    set_result<std::int64_t>(
        time, nanoseconds{std::chrono::system_clock::now().time_since_epoch()}.count());
    return true;
  };
  // Given no seed, SDL would take one from its own clock.
  sdl.srand = [](std::uint64_t seed) { real.srand(seed != 0 ? seed : std::random_device()() | 1); };
  sdl.srand(0);
  sdl.Delay = delay<milliseconds>;
  sdl.DelayNS = delay<nanoseconds>;
  sdl.DelayPrecise = delay<nanoseconds>;
  sdl.AddTimer = add_game_timer<milliseconds>;
  sdl.AddTimerNS = add_game_timer<nanoseconds>;
  sdl.RemoveTimer = [](Id id) {
    return runtime::remove_timer(TimerOwner::game, static_cast<int>(id));
  };
  replace_threads(sdl);
}

}  // namespace retap::preload::sdl3
