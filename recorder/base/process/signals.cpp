#include "base/process/signals.hpp"

#include <atomic>

namespace retap {
namespace {

std::atomic<bool> stop_asked{false};

void ask_to_stop(int /*signal*/) { stop_asked = true; }

// Unlike SIG_IGN, a handler is not passed on to a game that we start.
void carry_on(int /*signal*/) {}

bool is_ignored(int signal) {
  struct sigaction current {};
  sigaction(signal, nullptr, &current);
  return current.sa_handler == SIG_IGN;
}

}  // namespace

StopSignals::StopSignals() {
  stop_asked = false;
  handle(SIGINT, ask_to_stop);
  handle(SIGTERM, ask_to_stop);
  if (!is_ignored(SIGHUP)) handle(SIGHUP, ask_to_stop);  // as it is under nohup
  handle(SIGPIPE, carry_on);
}

StopSignals::~StopSignals() {
  for (const auto& [signal, action] : replaced_) sigaction(signal, &action, nullptr);
}

bool StopSignals::received() { return stop_asked; }

void StopSignals::handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  auto& [replaced_signal, replaced_action] = replaced_.emplace_back();
  replaced_signal = signal;
  sigaction(signal, &action, &replaced_action);
}

}  // namespace retap
