#include "suite/worker_pool.hpp"

#include <poll.h>
#include <sys/signalfd.h>

#include <algorithm>
#include <map>
#include <vector>

#include "games/crash_guard.hpp"
#include "run/run_failure.hpp"

namespace retap {
namespace {

using PoolClock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kPoolTick{20};
/// Time in which this process was stopped, or waited for a reader, is not held against a job.
constexpr Micros kLongestTick = std::chrono::milliseconds(250);

/// While it lives, the signals that would end the process stay pending, and can be polled for.
class HeldSignals {
 public:
  HeldSignals() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
      struct sigaction action {};
      sigaction(signal, nullptr, &action);
      if (action.sa_handler != SIG_IGN) sigaddset(&held, signal);
    }
    pending_ = Descriptor(or_cannot(signalfd(-1, &held, SFD_CLOEXEC), "watch for Ctrl-C"));
    pthread_sigmask(SIG_BLOCK, &held, &usual_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &usual_, nullptr); }

  [[nodiscard]] int descriptor() const { return pending_.get(); }
  [[nodiscard]] const sigset_t& usual_mask() const { return usual_; }

 private:
  Descriptor pending_;
  sigset_t usual_{};
};

/// A place for one worker, which is forked anew after it breaks.
class Desk {
 public:
  [[nodiscard]] std::optional<std::size_t> job() const { return job_; }

  void begin(const JobPlan& plan, std::size_t index, const sigset_t& signal_mask) {
    if (!worker_) worker_ = std::make_unique<Worker>(plan.job, signal_mask);
    job_ = index;
    patience_ = plan.patience ? plan.patience(index) : Patience{};
    silence_ = duration_ = {};
    worker_->begin(index);
  }

  void watch(std::vector<pollfd>& watched) const {
    watched.push_back({worker_->channel(), POLLIN, 0});
    watched.push_back({worker_->output().descriptor(), POLLIN, 0});
  }

  /// The job's result, once it has one.
  std::optional<JobResult> attend(Micros elapsed) {
    const bool ended = worker_->has_ended();
    std::optional<std::string> reply = worker_->read_reply();
    duration_ += elapsed;
    silence_ += std::min(elapsed, kLongestTick);
    if (const std::uint64_t beats = worker_->beats(); std::exchange(beats_, beats) != beats) {
      silence_ = {};
      worker_->output().take_lines(true, [](std::string_view /*line*/) {});
    }
    try {
      // A little at a time, so that what many frames print is not taken for one frame's flood.
      worker_->output().read_some();
    } catch (const RunFailure& flood) {
      return give_up(flood.what());
    }
    if (reply) {
      job_.reset();
      return JobResult{
          .reply = std::move(reply), .output = worker_->output().ending(), .duration = duration_};
    }
    if (ended) return give_up({});
    if (silence_ <= patience_.limit + patience_.grace) return std::nullopt;
    return give_up(timeout_words(patience_.limit));
  }

 private:
  JobResult give_up(const std::string& why) {
    const std::unique_ptr<Worker> worker = std::move(worker_);
    job_.reset();
    const ProcessEnd end = worker->stop();
    // The game shares the worker with retap, and the system kills whichever process is largest.
    const std::string ending = end.signal == SIGKILL ? "the test's process " + describe_end(end) +
                                                           ", as when memory runs out"
                                                     : "the game " + describe_end(end);
    return {.breakage = why.empty() ? ending : why,
            .progress = worker->progress(),
            .output = worker->output().ending(),
            .duration = duration_};
  }

  std::unique_ptr<Worker> worker_;
  std::optional<std::size_t> job_;
  Patience patience_;
  std::uint64_t beats_ = 0;
  Micros silence_{};
  Micros duration_{};
};

void wait_for_news(const HeldSignals& signals, const std::vector<Desk>& desks) {
  std::vector<pollfd> watched{{signals.descriptor(), POLLIN, 0}};
  for (const Desk& desk : desks) {
    if (desk.job()) desk.watch(watched);
  }
  poll(watched.data(), watched.size(), kPoolTick.count());
  if (watched.front().revents != 0) throw Error("interrupted");
}

}  // namespace

void run_jobs(const JobPlan& plan, const std::function<void(std::size_t, JobResult)>& on_result) {
  const HeldSignals signals;
  std::vector<Desk> desks(std::min<std::size_t>(std::max(plan.workers, 1), plan.count));
  std::map<std::size_t, JobResult> finished;
  std::size_t begun = 0;
  PoolClock::time_point last_look = PoolClock::now();
  for (std::size_t given = 0; given < plan.count;) {
    for (Desk& desk : desks) {
      if (!desk.job() && begun < plan.count) desk.begin(plan, begun++, signals.usual_mask());
    }
    while (auto next = finished.extract(given)) on_result(given++, std::move(next.mapped()));
    if (given == plan.count) break;

    wait_for_news(signals, desks);
    const PoolClock::time_point now = PoolClock::now();
    const auto elapsed = std::chrono::ceil<Micros>(now - std::exchange(last_look, now));
    for (Desk& desk : desks) {
      const std::optional<std::size_t> job = desk.job();
      if (!job) continue;
      if (auto result = desk.attend(elapsed)) {
        finished.emplace(*job, std::move(*result));
      }
    }
  }
}

}  // namespace retap
