#include "games/crash_guard.hpp"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string_view>
#include <tuple>

#include "games/game_in_process.hpp"
#include "games/heartbeat.hpp"
#include "games/process_end.hpp"

namespace retap {
namespace {

constexpr std::array kCrashSignals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
constexpr unsigned kSecondsToRescue = 5;

/// Ends in a zero. Off the heap, which a crash may have spoilt.
using Farewell = std::array<char, 128>;

pid_t guarded_process = 0;
int status_after_crash = EXIT_FAILURE;
std::array<Farewell, NSIG> crash_farewells{};  ///< by signal
Farewell timeout_farewell{};
std::atomic<const char*> chosen_farewell = nullptr;
/// The game may have used up its own.
std::array<char, std::size_t{1} << 20> rescue_stack;

Farewell farewell_for(std::string_view words) {
  Farewell text{};
  fmt::format_to_n(text.data(), text.size() - 1, "retap: {}\n", words);
  return text;
}

[[noreturn]] void say_farewell(int /*signal*/ = 0) {
  const std::string_view text = chosen_farewell.load();
  std::ignore = write(STDERR_FILENO, text.data(), text.size());
  _exit(status_after_crash);
}

/// The rescue is not safe in a signal handler, but there is nothing left to lose. If it crashes too
/// or waits for a lock that the game held, the user is still told.
[[noreturn]] void end_for_game(const Farewell& farewell) {
  const char* none = nullptr;
  if (!chosen_farewell.compare_exchange_strong(none, farewell.data())) say_farewell();
  std::signal(SIGALRM, say_farewell);
  alarm(kSecondsToRescue);
  try {
    GameInProcess::rescue();
  } catch (const std::exception&) {
    // A take that could not be finished says so itself, to whatever reads it.
  }
  std::fflush(stdout);
  say_farewell();
}

void on_crash_signal(int signal) {
  if (guarded_process == getpid() && GameInProcess::any()) end_for_game(crash_farewells[signal]);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void on_exit_call(int status, void* /*context*/) {
  if (guarded_process != getpid()) return;
  end_for_game(
      farewell_for(fmt::format("the game called exit({}) before the run was over", status)));
}

}  // namespace

CrashGuard::CrashGuard(int exit_status) {
  guarded_process = getpid();
  status_after_crash = exit_status;
  on_exit(on_exit_call, nullptr);

  const stack_t stack{.ss_sp = rescue_stack.data(), .ss_size = rescue_stack.size()};
  sigaltstack(&stack, &replaced_stack_);
  for (const int signal : kCrashSignals) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;  // a sanitizer or a crash reporter has more to say
    crash_farewells[signal] =
        farewell_for("the game crashed: it " + describe_end({.signal = signal}));
    action.sa_handler = on_crash_signal;
    action.sa_flags = SA_ONSTACK | SA_NODEFER;
    sigaction(signal, &action, nullptr);
    handled_signals_.push_back(signal);
  }
}

CrashGuard::~CrashGuard() {
  for (const int signal : handled_signals_) std::signal(signal, SIG_DFL);
  sigaltstack(&replaced_stack_, nullptr);
  guarded_process = 0;
}

Watchdog::Watchdog(Micros limit) {
  if (guarded_process != getpid() || !GameInProcess::any()) return;
  // Ticks are counted, so that time in a debugger or after Ctrl-Z is not held against the game.
  constexpr Micros kTick = std::chrono::milliseconds(20);
  timeout_farewell = farewell_for(timeout_words(limit));
  sigset_t all;
  sigset_t usual;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &usual);  // signals are for the game's thread
  thread_ = std::jthread([=, this, game = pthread_self()](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any woken;
    while (++ticks_ <= limit / kTick + 1) {
      if (woken.wait_for(lock, stop, kTick, [&] { return stop.stop_requested(); })) return;
    }
    // Only the game's own thread can finish its recording. It may have blocked the signal.
    std::signal(SIGALRM, [](int /*signal*/) { end_for_game(timeout_farewell); });
    pthread_kill(game, SIGALRM);
    std::this_thread::sleep_for(std::chrono::seconds(kSecondsToRescue));
    end_for_game(timeout_farewell);
  });
  pthread_sigmask(SIG_SETMASK, &usual, nullptr);
}

FrameObserver Watchdog::fed_by(const FrameObserver& observer) {
  return [this, &observer](const TraceFrame& frame) {
    if (heartbeat != nullptr) heartbeat->fetch_add(1, std::memory_order_relaxed);
    ticks_ = kStopped;
    observer(frame);
    ticks_ = 0;
  };
}

std::string timeout_words(Micros limit) {
  return "the game timed out: it hung, or took over " + format_time(limit) + " for one frame";
}

}  // namespace retap
