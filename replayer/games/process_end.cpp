#include "games/process_end.hpp"

#include <fmt/core.h>

#include <cstring>

namespace retap {
namespace {

/// A shell whose child is ended by a signal exits with this plus the signal.
constexpr int kShellSignalBase = 128;

std::string describe_signal(int signal) {
  const char* name = sigabbrev_np(signal);
  if (name == nullptr) return fmt::format("signal {}", signal);
  return fmt::format("signal {} (SIG{}, {})", signal, name, sigdescr_np(signal));
}

}  // namespace

bool ProcessEnd::is_by_signal() const {
  return signal != 0 ||
         (code > kShellSignalBase && sigabbrev_np(code - kShellSignalBase) != nullptr);
}

std::string describe_end(ProcessEnd status) {
  if (status.signal != 0) return "was ended by " + describe_signal(status.signal);
  std::string text = fmt::format("exited with status {}", status.code);
  if (status.is_by_signal()) {
    text += ", as a shell does after " + describe_signal(status.code - kShellSignalBase);
  }
  return text;
}

}  // namespace retap
