// Copies a game's process for a branch. It needs only the C library, as does all in this folder.
#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "../traps/trap_table.hpp"
#include "private_files.hpp"

namespace {

bool had_other_threads = false;

/// Under retap, SDL's timer thread has no timers, and OpenAL's event thread only frees memory.
bool is_idle_thread(const char* name) {
  return std::strcmp(name, "SDLTimer\n") == 0 || std::strcmp(name, "OpenALEvents\n") == 0;
}

bool has_other_threads() {
  DIR* threads = opendir("/proc/self/task");
  if (threads == nullptr) return true;
  int count = 0;
  while (const dirent* thread = readdir(threads)) {
    if (thread->d_name[0] == '.') continue;
    std::array<char, 300> path{};
    std::array<char, 32> name{};
    std::snprintf(path.data(), path.size(), "%s/comm", thread->d_name);
    const int file = openat(dirfd(threads), path.data(), O_RDONLY | O_CLOEXEC);
    if (read(file, name.data(), name.size() - 1) > 0 && !is_idle_thread(name.data())) ++count;
    close(file);
  }
  closedir(threads);
  return count > 1;
}

}  // namespace

#pragma GCC visibility push(default)

int retap_copy_process() {
  had_other_threads = has_other_threads();
  // Not `fork`, whose handlers would tell the game and its libraries.
  return syscall(SYS_clone, CLONE_PARENT | SIGCHLD, nullptr, nullptr, nullptr, nullptr) == 0 ? 1
                                                                                             : 0;
}

const char* retap_part_from_original(const char* output, int connection) {
  if (had_other_threads) return "it has threads of its own";
  if (retap::has_virtual_timer_files != nullptr && retap::has_virtual_timer_files())
    return "it has a timerfd open";
  retap::continue_probes_in_copy();
  const int pipe = open(output, O_WRONLY | O_CLOEXEC);
  if (pipe < 0) return "it cannot reach retap's files";
  // The game may have sent either stream to a file of its own.
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (lseek(stream, 0, SEEK_CUR) < 0) dup2(pipe, stream);
  }
  close(pipe);
  return retap::make_files_private(std::array{connection});
}

void retap_keep_from_users_files() { retap::keep_from_users_files(); }

#pragma GCC visibility pop
