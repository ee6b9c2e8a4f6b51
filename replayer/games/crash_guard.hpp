#pragma once

#include <atomic>
#include <csignal>
#include <string>
#include <thread>
#include <vector>

#include "run/run.hpp"

namespace retap {

/// While it lasts, a game in this process that crashes or calls `exit` ends the process as a failed
/// run does: with its recording finished, a message, and this exit status. Forked children, such as
/// the workers of a test, are left to end as they would.
class CrashGuard {
 public:
  explicit CrashGuard(int exit_status);
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;
  ~CrashGuard();

 private:
  std::vector<int> handled_signals_;
  stack_t replaced_stack_{};
};

/// Under a `CrashGuard`, ends the process in the same way if the game that it runs takes longer
/// than `limit` over a frame. Make it on the game's thread, after the `GameInProcess`.
class Watchdog {
 public:
  explicit Watchdog(Micros limit);

  /// Calls `observer`, and then starts the next frame's time. The observer's own time does not
  /// count, since it may wait for a reader or for the wall clock. It must outlive the result.
  FrameObserver fed_by(const FrameObserver& observer);

 private:
  static constexpr std::int64_t kStopped = INT64_MIN;

  std::atomic<std::int64_t> ticks_ = 0;
  std::jthread thread_;
};

/// What to say of a game that took longer than `limit` over a frame.
std::string timeout_words(Micros limit);

}  // namespace retap
