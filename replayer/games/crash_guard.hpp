#pragma once

#include <csignal>
#include <vector>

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

}  // namespace retap
