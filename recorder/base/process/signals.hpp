#pragma once

#include <csignal>
#include <utility>
#include <vector>

namespace retap {

/// While it lives, no signal that can be expected cuts a recording short: those that would end the
/// process ask it to stop, and a write that fails does so with an error.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  [[nodiscard]] static bool received();

 private:
  void handle(int signal, void (*handler)(int));

  std::vector<std::pair<int, struct sigaction>> replaced_;
};

}  // namespace retap
