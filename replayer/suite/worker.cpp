#include "suite/worker.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <vector>

#include "base/process/temporary_folder.hpp"
#include "games/heartbeat.hpp"

namespace retap {
namespace {

constexpr const char* kStartWorker = "start a worker process";
constexpr int kCleanUpMillis = 2000;

bool send_whole(int channel, const void* bytes, std::size_t count) {
  for (const char* rest = static_cast<const char*>(bytes); count > 0;) {
    const ssize_t sent = TEMP_FAILURE_RETRY(send(channel, rest, count, MSG_NOSIGNAL));
    if (sent < 0) return false;
    rest += sent;
    count -= sent;
  }
  return true;
}

void flush_output() {
  std::cout.flush();
  std::fflush(nullptr);
}

/// An exception that leaves a job ends the process: it must never unwind into the parent's frames.
[[noreturn]] void serve_jobs(const Job& job, Pulse& pulse, int channel) noexcept {
  std::size_t index = 0;
  while (TEMP_FAILURE_RETRY(recv(channel, &index, sizeof index, MSG_WAITALL)) == sizeof index) {
    std::string reply = job(index, pulse);
    flush_output();
    const std::size_t size = reply.size();
    reply.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
    if (!send_whole(channel, reply.data(), reply.size())) break;
  }
  _exit(EXIT_SUCCESS);
}

void become_worker(pid_t parent, int output, const sigset_t& signal_mask) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  sigprocmask(SIG_SETMASK, &signal_mask, nullptr);
  dup2(Descriptor(open("/dev/null", O_RDONLY)).get(), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  // By lines, so that a crash loses no more than it would on a terminal.
  static std::array<char, BUFSIZ> buffer;
  std::setvbuf(stdout, buffer.data(), _IOLBF, buffer.size());
}

/// Each becomes readable when that child ends.
std::vector<Descriptor> watch_children(pid_t parent) {
  std::vector<Descriptor> children;
  std::ifstream list(fmt::format("/proc/{0}/task/{0}/children", parent));
  for (pid_t child = 0; list >> child;) {
    children.emplace_back(static_cast<int>(syscall(SYS_pidfd_open, child, 0)));
  }
  return children;
}

}  // namespace

void Worker::Unmap::operator()(Pulse* pulse) const { munmap(pulse, sizeof *pulse); }

Worker::Worker(const Job& job, const sigset_t& signal_mask) {
  void* shared =
      mmap(nullptr, sizeof(Pulse), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  or_cannot(shared == MAP_FAILED ? -1 : 0, kStartWorker);
  pulse_.reset(new (shared) Pulse);

  std::array<int, 2> ends{};
  or_cannot(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), kStartWorker);
  channel_ = Descriptor(ends[0]);
  const Descriptor workers_channel(ends[1]);
  or_cannot(pipe2(ends.data(), O_CLOEXEC), kStartWorker);
  output_ = GameOutput(Descriptor(ends[0]));
  const Descriptor workers_output(ends[1]);
  fcntl(output_.descriptor(), F_SETFL, O_NONBLOCK);

  flush_output();
  const pid_t parent = getpid();
  process_ = or_cannot(fork(), kStartWorker);
  if (process_ == 0) {
    become_worker(parent, workers_output.get(), signal_mask);
    heartbeat = &pulse_->beats_;
    serve_jobs(job, *pulse_, workers_channel.get());
  }
  setpgid(process_, process_);  // on both sides, since either may run first
}

void Worker::begin(std::size_t index) {
  output_.forget();
  pulse_->progress_ = {};
  send_whole(channel_.get(), &index, sizeof index);  // if it fails, `has_ended` will say so
}

std::optional<std::string> Worker::read_reply() {
  std::array<char, 16384> bytes;
  while (channel_.is_open()) {
    const ssize_t count = recv(channel_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (count == 0) channel_.close();
    if (count <= 0) break;
    received_.append(bytes.data(), count);
  }
  std::size_t size = 0;
  if (received_.size() < sizeof size) return std::nullopt;
  std::memcpy(&size, received_.data(), sizeof size);
  if (received_.size() - sizeof size < size) return std::nullopt;
  return std::exchange(received_, {}).substr(sizeof size);
}

bool Worker::has_ended() const {
  siginfo_t end{};
  const int result = waitid(P_PID, static_cast<id_t>(process_), &end, WEXITED | WNOHANG | WNOWAIT);
  return result < 0 || end.si_pid == process_;
}

ProcessEnd Worker::stop() {
  if (process_ < 0) return {};
  // The keeper of a game's process is outside the group, and needs a moment to end the game.
  const std::vector<Descriptor> children = watch_children(process_);
  kill(-process_, SIGKILL);
  kill(process_, SIGKILL);
  int status = 0;
  const pid_t process = std::exchange(process_, -1);
  TEMP_FAILURE_RETRY(waitpid(process, &status, 0));
  for (const Descriptor& child : children) {
    pollfd end{child.get(), POLLIN, 0};
    if (child.is_open()) poll(&end, 1, kCleanUpMillis);
  }
  remove_folder_of_process(process);
  return WIFSIGNALED(status) ? ProcessEnd{.signal = WTERMSIG(status)}
                             : ProcessEnd{.code = WEXITSTATUS(status)};
}

}  // namespace retap
