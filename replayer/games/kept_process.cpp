#include "games/kept_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/quoting.hpp"

namespace retap {
namespace {

/// All that ever comes down the keeper's line.
struct EndReport {
  int start_error = 0;  ///< an `errno`, if the program never ran
  ProcessEnd status{};
};

/// In the keeper, the line is the only descriptor beside the standard three.
constexpr int kKeeperLine = 3;

void send_report(const EndReport& report) {
  send(kKeeperLine, &report, sizeof report, MSG_NOSIGNAL);
}

[[noreturn]] void become_game(const Launch& launch) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);

  for (const auto& [name, value] : launch.environment) setenv(name.c_str(), value.c_str(), 1);
  std::vector<char*> arguments;
  arguments.reserve(launch.words.size() + 1);
  for (const std::string& word : launch.words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  if (launch.directory.empty() || chdir(launch.directory.c_str()) == 0) {
    execvp(arguments[0], arguments.data());
  }
  send_report({.start_error = errno});
  _exit(EXIT_FAILURE);
}

/// Leaves the keeper with none of retap's files, which could hold a pipe or a lock open.
void arrange_descriptors(int line, int output) {
  line = fcntl(line, F_DUPFD, kKeeperLine + 1);
  output = fcntl(output, F_DUPFD, kKeeperLine + 1);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  dup3(line, kKeeperLine, O_CLOEXEC);
  closefrom(kKeeperLine + 1);
}

void watch_until_line_drops(pid_t game) {
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  std::array<pollfd, 2> watched{
      {{kKeeperLine, POLLIN, 0}, {signalfd(-1, &child_ended, 0), POLLIN, 0}}};
  while (poll(watched.data(), watched.size(), -1) < 0 || watched[0].revents == 0) {
    signalfd_siginfo signal{};
    if (watched[1].revents == 0 || read(watched[1].fd, &signal, sizeof signal) < 0) continue;
    // The game is not reaped yet, so that no other process can be given its id.
    siginfo_t end{};
    waitid(P_PID, static_cast<id_t>(game), &end, WEXITED | WNOHANG | WNOWAIT);
    if (end.si_pid != game) continue;
    send_report({.status = end.si_code == CLD_EXITED ? ProcessEnd{.code = end.si_status}
                                                     : ProcessEnd{.signal = end.si_status}});
    watched[1].fd = -1;
  }
}

/// Those that left the game's process group become the keeper's children as their parents die.
void kill_descendants(pid_t game) {
  kill(-game, SIGKILL);
  for (pid_t child = game; child > 0;) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    child = 0;
    std::ifstream(fmt::format("/proc/self/task/{}/children", getpid())) >> child;
  }
}

[[noreturn]] void become_keeper(const Launch& launch, const FreshHome& home, int line, int output) {
  // What is aimed at retap, by its name, its group or its terminal, must miss the keeper.
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  setsid();
  prctl(PR_SET_NAME, "game-keeper");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::signal(SIGCHLD, SIG_DFL);
  arrange_descriptors(line, output);
  delay_cleaning();

  const pid_t game = fork();
  if (game == 0) become_game(launch);
  if (game < 0) {
    send_report({.start_error = errno});
  } else {
    watch_until_line_drops(game);
    kill_descendants(game);
  }
  remove_tree(home.path());
  _exit(EXIT_SUCCESS);
}

std::string why_not_started(const Launch& launch, int error) {
  const std::string& program = launch.words.front();
  std::string cause = fmt::format("cannot run the game {}: {}", quote(program), strerror(error));
  std::error_code ignored;
  if (error == ENOENT && program.find('/') == std::string::npos &&
      std::filesystem::exists(std::filesystem::path(launch.directory) / program, ignored)) {
    cause += fmt::format("; did you mean {}?", quote("./" + program));
  }
  return cause;
}

}  // namespace

KeptProcess::KeptProcess(const Launch& launch) : launch_(launch), home_(launch.home) {
  if (launch.is_game) {
    launch_.environment.merge(home_.environment());
  } else {
    launch_.environment.emplace("TMPDIR", home_.path());
  }

  std::array<int, 2> ends{};
  or_cannot(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "start the game");
  line_ = Descriptor(ends[0]);
  const Descriptor keepers_line(ends[1]);
  or_cannot(pipe2(ends.data(), O_CLOEXEC), "start the game");
  output_ = Descriptor(ends[0]);
  const Descriptor games_output(ends[1]);
  fcntl(output_.get(), F_SETFL, O_NONBLOCK);

  keeper_ = or_cannot(fork(), "start the game");
  if (keeper_ == 0) become_keeper(launch_, home_, keepers_line.get(), games_output.get());
}

KeptProcess::~KeptProcess() {
  shutdown(line_.get(), SHUT_WR);
  TEMP_FAILURE_RETRY(waitpid(keeper_, nullptr, 0));
}

bool KeptProcess::holds_socket() const {
  namespace fs = std::filesystem;
  pid_t process = 0;  // the keeper's first child
  std::ifstream(fmt::format("/proc/{0}/task/{0}/children", keeper_)) >> process;
  std::error_code hidden;
  const fs::directory_iterator files(fmt::format("/proc/{}/fd", process), hidden);
  return hidden || std::any_of(fs::begin(files), fs::end(files), [&](const auto& file) {
           return fs::read_symlink(file, hidden).string().starts_with("socket:");
         });
}

ProcessEnd KeptProcess::read_end() {
  // If there is no report, the keeper was killed, and the game with it.
  EndReport report{.status = {.signal = SIGKILL}};
  TEMP_FAILURE_RETRY(recv(line_.get(), &report, sizeof report, 0));
  if (report.start_error != 0) throw Error(why_not_started(launch_, report.start_error));
  return report.status;
}

}  // namespace retap
