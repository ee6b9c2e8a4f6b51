#pragma once

#include <functional>
#include <optional>
#include <string>

#include "suite/worker.hpp"

namespace retap {

struct JobResult {
  std::optional<std::string> reply{};
  /// Without a reply: `the game was ended by signal 11 …`, `the game timed out …`.
  std::string breakage{};
  JobProgress progress{};  ///< without a reply: how far it came
  std::string output{};    ///< the end of what the job printed, as `GameOutput::ending` gives it
  Micros duration{};       ///< of the wall clock
};

/// How long a job may go without a beat of its pulse.
struct Patience {
  Micros limit = std::chrono::seconds(60);
  Micros grace{};  ///< more, in which the job may report the hang itself
};

struct JobPlan {
  std::size_t count = 0;
  int workers = 1;
  Job job{};
  std::function<Patience(std::size_t)> patience{};  ///< may be empty
};

/// Does jobs 0 to `count - 1` in forked workers, which see this process's memory as it is now, and
/// hands over the results in that order. A job that crashes, hangs or floods its output costs only
/// its own result. A signal that would end this process takes effect once every worker is gone;
/// if it is handled, this throws `Error`.
void run_jobs(const JobPlan& plan, const std::function<void(std::size_t, JobResult)>& on_result);

}  // namespace retap
