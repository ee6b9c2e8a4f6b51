#include "games/crash_guard.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <tuple>

#include "games/game_in_process.hpp"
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
std::atomic<const char*> chosen_farewell = nullptr;
/// The game may have used up its own.
std::array<char, std::size_t{1} << 20> rescue_stack;

Farewell farewell_for(std::string_view deed) {
  Farewell text{};
  fmt::format_to_n(text.data(), text.size() - 1, "retap: the game {}\n", deed);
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
  end_for_game(farewell_for(fmt::format("called exit({}) before the run was over", status)));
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
    crash_farewells[signal] = farewell_for("crashed: it " + describe_end({.signal = signal}));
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

}  // namespace retap
