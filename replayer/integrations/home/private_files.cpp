// Gives a copy of a process files of its own, at the paths that it already knows.
//
// A seccomp filter turns each system call on a path into a signal. The handler serves it from a
// table of files in memory, into which a real file is copied when it is first written. It passes
// the rest on to the kernel, with a mark in the sixth argument that the filter lets through. So no
// way of opening a file is missed, and nothing is left to clean up.
//
// The handler may run inside `malloc` or `fopen`, so it allocates nothing.
#include "private_files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace retap {
namespace {

using FilePath = std::array<char, 1024>;
using CallArguments = std::array<long, 5>;

constexpr unsigned kPassMark = 0x72657461;
/// In place of a result: the call is the kernel's to answer.
constexpr long kPassOn = -4096;
constexpr off_t kLargestPrivateFile = off_t{64} << 20;

struct PrivateFile {
  FilePath path;
  int memory;  ///< -1 once it is removed
  bool is_folder;
};

std::array<PrivateFile, 64> private_files;
std::size_t private_count = 0;
std::atomic_flag table_in_use;
FilePath own_home{};  ///< empty in a copy, whose home is the original's

/// As the kernel gives it: a failure is a negative `errno`.
long pass_call(long number, const CallArguments& given) {
  const long result = syscall(number, given[0], given[1], given[2], given[3], given[4], kPassMark);
  return result < 0 ? -errno : result;
}

long word_of(const void* pointer) { return reinterpret_cast<long>(pointer); }

const char* path_in(long argument) {
  return reinterpret_cast<const char*>(argument);  // NOLINT(performance-no-int-to-ptr)
}

long open_real(long folder, const char* path, long flags) {
  return pass_call(SYS_openat, {folder, word_of(path), flags});
}

bool stat_real(const char* path, struct stat& status) {
  return pass_call(SYS_newfstatat, {AT_FDCWD, word_of(path), word_of(&status)}) == 0;
}

/// retap then makes the branch in another way.
[[noreturn]] void give_up_copy() {
  while (true) syscall(SYS_kill, syscall(SYS_getpid), SIGKILL);
}

std::array<char, 40> link_to(long file) {
  std::array<char, 40> link{};
  std::snprintf(link.data(), link.size(), "/proc/self/fd/%ld", file);
  return link;
}

FilePath path_of(long file) {
  FilePath path{};
  if (readlink(link_to(file).data(), path.data(), path.size() - 1) + 1 >= std::ssize(path))
    give_up_copy();
  return path;
}

/// With no link in it, though its last parts need not exist.
FilePath full_path(long folder, const char* path) {
  FilePath known{};
  const std::size_t length = std::strlen(path);
  if (length >= known.size()) give_up_copy();
  std::memcpy(known.data(), path, length);
  std::size_t end = length;
  long file = 0;
  while ((file = open_real(folder, end == 0 ? "." : known.data(), O_PATH | O_CLOEXEC)) < 0) {
    if (end == 0) give_up_copy();
    do known[--end] = 0;
    while (end > 0 && known[end - 1] != '/');
  }
  known = path_of(file);
  close(static_cast<int>(file));
  std::size_t size = std::strlen(known.data());
  if (size + length - end + 2 > known.size()) give_up_copy();
  if (end < length && size > 1) known[size++] = '/';
  for (; end < length; ++end) {
    if (path[end] != '/' || (end + 1 < length && path[end + 1] != '/')) known[size++] = path[end];
  }
  return known;
}

bool is_in_own_home(const FilePath& path) {
  const std::size_t length = std::strlen(own_home.data());
  return length > 0 && std::strncmp(path.data(), own_home.data(), length) == 0 &&
         (path[length] == '/' || path[length] == 0);
}

PrivateFile* find_private(const FilePath& path) {
  for (PrivateFile& file : std::span(private_files.data(), private_count)) {
    if (std::strcmp(file.path.data(), path.data()) == 0) return &file;
  }
  return nullptr;
}

PrivateFile& set_private(const FilePath& path, int memory, bool is_folder = false) {
  PrivateFile* file = find_private(path);
  if (file == nullptr && private_count == private_files.size()) give_up_copy();
  if (file != nullptr) close(file->memory);
  return (file != nullptr ? *file : private_files[private_count++]) = {path, memory, is_folder};
}

bool path_exists(const FilePath& path) {
  struct stat status {};
  const PrivateFile* file = find_private(path);
  return file != nullptr ? file->memory >= 0 : stat_real(path.data(), status);
}

bool has_folder(FilePath path) {
  std::strrchr(path.data(), '/')[0] = 0;
  return path[0] == 0 || path_exists(path);
}

/// `source` is null for an empty one.
PrivateFile& copy_to_memory(const FilePath& path, const char* source) {
  const int memory = memfd_create("private", MFD_CLOEXEC);
  if (source != nullptr) {
    const int file = static_cast<int>(open_real(AT_FDCWD, source, O_RDONLY | O_CLOEXEC));
    const off_t size = lseek(file, 0, SEEK_END);
    off_t start = 0;
    if (size < 0 || size > kLargestPrivateFile ||
        (size > 0 && sendfile(memory, file, &start, size) != size))
      give_up_copy();
    close(file);
  }
  return set_private(path, memory);
}

/// A listing would miss what has changed in the folder.
void refuse_changed_folder(const FilePath& path) {
  for (const PrivateFile& file : std::span(private_files.data(), private_count)) {
    if (std::strncmp(file.path.data(), path.data(), std::strlen(path.data())) == 0) give_up_copy();
  }
}

bool may_write(long flags) {
  return (flags & O_ACCMODE) != O_RDONLY || (flags & (O_CREAT | O_TRUNC)) != 0;
}

long open_private(long folder, const char* name, long flags) {
  if ((flags & O_TMPFILE) == O_TMPFILE) return memfd_create("private", 0);
  const bool creates = (flags & O_CREAT) != 0;
  const bool writes = may_write(flags);
  if (name == nullptr || (!writes && private_count == 0)) return kPassOn;

  const FilePath path = full_path(folder, name);
  if (is_in_own_home(path)) return kPassOn;
  if ((flags & O_DIRECTORY) != 0) refuse_changed_folder(path);
  const PrivateFile* file = find_private(path);
  if (file == nullptr && !writes) return kPassOn;
  const char* original = (flags & O_TRUNC) != 0 ? nullptr : path.data();
  if (!path_exists(path)) {
    if (!creates || !has_folder(path)) return -ENOENT;
    file = &copy_to_memory(path, nullptr);
  } else if (creates && (flags & O_EXCL) != 0) {
    return -EEXIST;
  } else if (struct stat status{}; file == nullptr && stat_real(path.data(), status)) {
    if (S_ISFIFO(status.st_mode)) give_up_copy();
    if (!S_ISREG(status.st_mode)) return kPassOn;
    if (const long refusal = pass_call(SYS_faccessat, {folder, word_of(name), W_OK}))
      return refusal;
    file = &copy_to_memory(path, original);
  }
  if (file == nullptr) give_up_copy();
  return open_real(AT_FDCWD, link_to(file->memory).data(),
                   flags & ~(O_CREAT | O_EXCL | O_NOFOLLOW));
}

/// For the calls that only ask about a path. `flags` is the place of that argument, or 0.
long ask_about(long number, CallArguments given, std::size_t flags) {
  const char* name = path_in(given[1]);
  if (private_count == 0 || name == nullptr || *name == 0) return pass_call(number, given);
  const PrivateFile* file = find_private(full_path(given[0], name));
  if (file == nullptr) return pass_call(number, given);
  if (file->memory < 0) return -ENOENT;
  const auto link = link_to(file->memory);
  given[1] = word_of(link.data());
  if (flags != 0) given[flags] &= ~AT_SYMLINK_NOFOLLOW;
  return pass_call(number, given);
}

long make_private_folder(const FilePath& path) {
  if (is_in_own_home(path)) return kPassOn;
  if (path_exists(path)) return -EEXIST;
  if (!has_folder(path)) return -ENOENT;
  set_private(path, static_cast<int>(open_real(AT_FDCWD, "/", O_PATH | O_CLOEXEC)), true);
  return 0;
}

/// Removes a file, after giving it to `new_path` unless that is null.
long move_private(const FilePath& path, const FilePath* new_path) {
  if (new_path != nullptr && is_in_own_home(path) != is_in_own_home(*new_path)) give_up_copy();
  if (is_in_own_home(path)) return kPassOn;
  if (!path_exists(path) || (new_path != nullptr && !has_folder(*new_path))) return -ENOENT;
  const PrivateFile* file = find_private(path);
  struct stat status {};
  if (file != nullptr ? file->is_folder
                      : !stat_real(path.data(), status) || !S_ISREG(status.st_mode))
    give_up_copy();
  if (new_path != nullptr) {
    if (std::strcmp(path.data(), new_path->data()) == 0) return 0;
    if (file == nullptr) file = &copy_to_memory(path, path.data());
    set_private(*new_path, fcntl(file->memory, F_DUPFD_CLOEXEC, 0));
  }
  set_private(path, -1);
  return 0;
}

long rename_private(const CallArguments& given) {
  const FilePath new_path = full_path(given[2], path_in(given[3]));
  return move_private(full_path(given[0], path_in(given[1])), &new_path);
}

long serve_call(long number, const CallArguments& given) {
  switch (number) {
    case SYS_openat:
      return open_private(given[0], path_in(given[1]), given[2]);
    case SYS_newfstatat:
    case SYS_faccessat2:
      return ask_about(number, given, 3);
    case SYS_statx:
      return ask_about(number, given, 2);
    case SYS_faccessat:
      return ask_about(number, given, 0);
    case SYS_mkdirat:
      return make_private_folder(full_path(given[0], path_in(given[1])));
    case SYS_unlinkat:
      return move_private(full_path(given[0], path_in(given[1])), nullptr);
    case SYS_renameat:
      return rename_private(given);
    case SYS_socket:
    case SYS_shmat:
      if (own_home[0] == 0) give_up_copy();
      return kPassOn;  // SDL is yet to start
#ifdef SYS_open        // the older calls, which newer processors lack
    case SYS_open:
      return open_private(AT_FDCWD, path_in(given[0]), given[1]);
    case SYS_creat:
      return open_private(AT_FDCWD, path_in(given[0]), O_CREAT | O_WRONLY | O_TRUNC);
    case SYS_stat:
    case SYS_lstat:
      return ask_about(
          SYS_newfstatat,
          {AT_FDCWD, given[0], given[1], number == SYS_lstat ? AT_SYMLINK_NOFOLLOW : 0}, 3);
    case SYS_access:
      return ask_about(SYS_faccessat, {AT_FDCWD, given[0], given[1]}, 0);
    case SYS_mkdir:
      return make_private_folder(full_path(AT_FDCWD, path_in(given[0])));
    case SYS_unlink:
      return move_private(full_path(AT_FDCWD, path_in(given[0])), nullptr);
    case SYS_rename:
      return rename_private({AT_FDCWD, given[0], AT_FDCWD, given[1]});
#endif
    default:
      give_up_copy();
  }
}

/// Those that `serve_call` knows, and then those that reach outside in a way that it does not.
constexpr auto kTrappedCalls = std::to_array<unsigned>(
    {SYS_openat,    SYS_newfstatat, SYS_faccessat2, SYS_statx,    SYS_faccessat,
     SYS_mkdirat,   SYS_unlinkat,   SYS_renameat,
#ifdef SYS_open
     SYS_open,      SYS_creat,      SYS_stat,       SYS_lstat,    SYS_access,
     SYS_mkdir,     SYS_unlink,     SYS_rename,     SYS_rmdir,    SYS_link,
     SYS_symlink,   SYS_chmod,      SYS_chown,      SYS_lchown,   SYS_mknod,
     SYS_utime,     SYS_utimes,     SYS_fork,       SYS_vfork,
#endif
     SYS_renameat2, SYS_linkat,     SYS_symlinkat,  SYS_fchmodat, SYS_fchownat,
     SYS_mknodat,   SYS_utimensat,  SYS_truncate,   SYS_setxattr, SYS_removexattr,
     SYS_execve,    SYS_execveat,   SYS_socket,     SYS_shmat});

long answer_call(long number, const CallArguments& given) {
  while (table_in_use.test_and_set(std::memory_order_acquire)) sched_yield();
  const long result = serve_call(number, given);
  table_in_use.clear(std::memory_order_release);
  return result == kPassOn ? pass_call(number, given) : result;
}

void on_trapped_call(int /*signal*/, siginfo_t* info, void* context) {
  const int error = errno;
  mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  greg_t* const registers = machine.gregs;
  registers[REG_RAX] =
      answer_call(info->si_syscall, {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                                     registers[REG_R10], registers[REG_R8]});
#elif defined(__aarch64__)
  CallArguments given{};
  std::copy_n(machine.regs, given.size(), given.begin());
  machine.regs[0] = answer_call(info->si_syscall, given);
#else
  give_up_copy();
#endif
  errno = error;
}

bool trap_calls() {
  std::array<sock_filter, 2 * kTrappedCalls.size() + 24> steps{};
  unsigned short count = 0;
  const auto load = [&](unsigned offset) {
    steps[count++] = {BPF_LD | BPF_W | BPF_ABS, 0, 0, offset};
  };
  const auto answer = [&](unsigned test, unsigned operand, unsigned result) {
    steps[count++] = {static_cast<std::uint16_t>(BPF_JMP | test | BPF_K), 0, 1, operand};
    steps[count++] = {BPF_RET | BPF_K, 0, 0, result};
  };
  load(offsetof(seccomp_data, args[5]));
  answer(BPF_JEQ, kPassMark, SECCOMP_RET_ALLOW);
  load(offsetof(seccomp_data, nr));
  for (const unsigned call : kTrappedCalls) answer(BPF_JEQ, call, SECCOMP_RET_TRAP);
  // The C library then uses the older calls, whose arguments a filter can see.
  for (const unsigned call : {SYS_clone3, SYS_openat2, SYS_io_uring_setup})
    answer(BPF_JEQ, call, SECCOMP_RET_ERRNO | ENOSYS);
  steps[count++] = {BPF_JMP | BPF_JEQ | BPF_K, 1, 0, SYS_clone};
  steps[count++] = {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW};
  load(offsetof(seccomp_data, args[0]));
  answer(BPF_JSET, CLONE_THREAD, SECCOMP_RET_ALLOW);
  steps[count++] = {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_TRAP};

  struct sigaction action {};
  action.sa_sigaction = on_trapped_call;
  action.sa_flags = SA_SIGINFO;
  sigfillset(&action.sa_mask);  // another handler could open a file too
  const rlimit no_core{};
  const sock_fprog program{count, steps.data()};
  return sigaction(SIGSYS, &action, nullptr) == 0 && setrlimit(RLIMIT_CORE, &no_core) == 0 &&
         prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                 SECCOMP_FILTER_FLAG_SPEC_ALLOW | SECCOMP_FILTER_FLAG_TSYNC, &program) == 0;
}

bool is_retaps_own(const char* path) {
  return std::strstr(path, "/memfd:retap") != nullptr ||
         std::strstr(path, "/retap-scratch-") != nullptr;
}

void replace_file(int file, long with) {
  if (with < 0) give_up_copy();
  dup3(static_cast<int>(with), file, (fcntl(file, F_GETFD) & FD_CLOEXEC) != 0 ? O_CLOEXEC : 0);
  close(static_cast<int>(with));
}

/// A file that is open shares its position with the original's, and its bytes.
const char* reopen_file(int file) {
  struct stat status {};
  if (fstat(file, &status) != 0) return nullptr;
  if (S_ISFIFO(status.st_mode)) return file > STDERR_FILENO ? "it has a pipe open" : nullptr;
  if (S_ISSOCK(status.st_mode)) {
    int domain = 0;
    socklen_t size = sizeof domain;
    getsockopt(file, SOL_SOCKET, SO_DOMAIN, &domain, &size);
    if (domain == AF_INET || domain == AF_INET6) return "it has a network connection open";
    // One of the desktop's, such as udev's. This one never has anything to read.
    replace_file(file, socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0));
  }
  if (!S_ISREG(status.st_mode)) return nullptr;

  const FilePath path = path_of(file);
  if (is_retaps_own(path.data())) return nullptr;
  const int flags = fcntl(file, F_GETFL) & ~(O_TMPFILE | O_NOFOLLOW);
  const PrivateFile* own = status.st_nlink > 0 ? find_private(path) : nullptr;
  if (own == nullptr && (flags & O_ACCMODE) != O_RDONLY) {
    if (status.st_size > kLargestPrivateFile)
      return "it has a file of over 64 MiB open for writing";
    FilePath name = path;
    if (status.st_nlink == 0) std::snprintf(name.data(), name.size(), "nameless %d", file);
    own = &copy_to_memory(name, link_to(file).data());
  }
  const long reopened =
      open_real(AT_FDCWD, link_to(own != nullptr ? own->memory : file).data(), flags);
  lseek(static_cast<int>(reopened), lseek(file, 0, SEEK_CUR), SEEK_SET);
  replace_file(file, reopened);
  return nullptr;
}

const char* reopen_files(std::span<const int> kept) {
  std::array<int, 1024> files{};
  std::size_t count = 0;
  DIR* listing = opendir("/proc/self/fd");
  if (listing == nullptr) return "/proc is not mounted";
  for (const dirent* entry = nullptr;
       count < files.size() && (entry = readdir(listing)) != nullptr;) {
    const int file = std::atoi(entry->d_name);
    if (entry->d_name[0] != '.' && file != dirfd(listing) && std::ranges::count(kept, file) == 0)
      files[count++] = file;
  }
  closedir(listing);
  if (count == files.size()) return "it has over a thousand files open";

  // Those that are written come first, so that one which is read too is read from the same copy.
  const std::span open(files.data(), count);
  std::ranges::partition(open,
                         [](int file) { return (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY; });
  for (const int file : open) {
    if (const char* refusal = reopen_file(file)) return refusal;
  }
  return nullptr;
}

/// The table of retap's breakpoints is executable, and so does not count.
bool shares_memory() {
  std::FILE* maps = std::fopen("/proc/self/maps", "re");
  if (maps == nullptr) return true;
  bool shares = false;
  for (FilePath line{}; !shares && std::fgets(line.data(), line.size(), maps) != nullptr;) {
    shares = std::strstr(line.data(), " rw-s ") != nullptr && !is_retaps_own(line.data());
  }
  std::fclose(maps);
  return shares;
}

}  // namespace

const char* make_files_private(std::span<const int> kept) {
  if (shares_memory()) return "it writes to shared memory";
  if (const char* refusal = reopen_files(kept)) return refusal;
  return trap_calls() ? nullptr : "this system has no seccomp to keep a copy from the user's files";
}

void keep_from_users_files() {
  const char* home = std::getenv("HOME");
  if (home == nullptr) return;
  own_home = full_path(AT_FDCWD, home);
  trap_calls();
}

}  // namespace retap
