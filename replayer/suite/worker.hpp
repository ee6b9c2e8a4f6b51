#pragma once

#include <sys/types.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "games/game_output.hpp"
#include "games/process_end.hpp"
#include "retap/time.hpp"

namespace retap {

/// How far a job has come. -1 stands for none yet.
struct JobProgress {
  std::int64_t run = -1;
  std::int64_t frame = -1;
  Micros time{};
};

/// A job's signs of life, in memory that outlives a crash of its process.
class Pulse {
 public:
  void begin_run(std::size_t run) { beat({static_cast<std::int64_t>(run)}); }
  void end_frame(std::int64_t frame, Micros time) { beat({progress_.run, frame, time}); }

 private:
  friend class Worker;

  void beat(const JobProgress& progress) {
    progress_ = progress;
    beats_.fetch_add(1, std::memory_order_release);
  }

  JobProgress progress_;
  std::atomic<std::uint64_t> beats_{0};
};

/// Runs in a worker's process, and returns the bytes of its reply.
using Job = std::function<std::string(std::size_t index, Pulse& pulse)>;

/// A forked process that does one job after another. It leads a process group, which ends with it.
class Worker {
 public:
  /// The process runs with `signal_mask`. Throws `Error`.
  Worker(const Job& job, const sigset_t& signal_mask);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  void begin(std::size_t index);

  /// Reads what has come. Gives the reply once it is whole.
  std::optional<std::string> read_reply();
  [[nodiscard]] bool has_ended() const;

  /// Kills the process and all that it started, and says how it ended.
  ProcessEnd stop();

  [[nodiscard]] int channel() const { return channel_.get(); }
  GameOutput& output() { return output_; }
  [[nodiscard]] std::uint64_t beats() const { return pulse_->beats_; }
  /// Only once it has stopped.
  [[nodiscard]] JobProgress progress() const { return pulse_->progress_; }

 private:
  struct Unmap {
    void operator()(Pulse* pulse) const;
  };

  std::unique_ptr<Pulse, Unmap> pulse_;
  Descriptor channel_;
  GameOutput output_{Descriptor()};
  pid_t process_ = -1;
  std::string received_;
};

}  // namespace retap
