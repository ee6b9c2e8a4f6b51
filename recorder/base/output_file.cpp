#include "base/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>
#include <tuple>
#include <utility>

#include "base/command_files.hpp"
#include "base/signals.hpp"
#include "retap/error.hpp"
#include "support/numbers.hpp"

namespace retap::inline base {
namespace {

namespace fs = std::filesystem;

/// A name beside a file, for the moment in which the new one needs a name of its own. Signals wait
/// until it is gone.
class PassingName {
 public:
  explicit PassingName(fs::path beside)
      : path_(beside.replace_filename(".retap-" + std::to_string(std::random_device()()))) {}
  PassingName(const PassingName&) = delete;
  PassingName& operator=(const PassingName&) = delete;
  ~PassingName() {
    const int cause = errno;
    unlink(path_.c_str());
    errno = cause;
  }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  BlockedSignals signals_;
};

int create(const std::string& path, mode_t mode) {
  return open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

int create_nameless(const fs::path& target) {
  const int file = open(target.parent_path().c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);
  // NFS, FAT and the folders that a virtual machine shares have no O_TMPFILE.
  return file >= 0 ? file : create(PassingName(target).path(), 0600);
}

bool give_name(int file, const std::string& name) {
  const std::string open_file = "/proc/self/fd/" + std::to_string(file);
  return linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

/// As far as this user and this file system allow.
void copy_permissions(const std::string& from, int to) {
  struct stat status {};
  if (stat(from.c_str(), &status) != 0) return;
  if (fchown(to, status.st_uid, status.st_gid) != 0) {
    std::ignore = fchown(to, static_cast<uid_t>(-1), status.st_gid);
  }
  fchmod(to, status.st_mode & ALLPERMS);
  constexpr const char* kAccessList = "system.posix_acl_access";
  std::array<char, 4096> list{};
  const ssize_t size = getxattr(from.c_str(), kAccessList, list.data(), list.size());
  size > 0 ? fsetxattr(to, kAccessList, list.data(), size, 0) : fremovexattr(to, kAccessList);
}

bool is_open_as(const std::string& path, int descriptor) {
  struct stat named {};
  struct stat opened {};
  return stat(path.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 &&
         named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

}  // namespace

OutputFile::OutputFile(const std::string& path, FileRole role, bool force)
    : path_(path), may_replace_(force || (role != FileRole::take && role != FileRole::script)) {
  check_output(path, role, force);
  target_ = resolve_links(path);
  if (role != FileRole::artifact && role != FileRole::snapshot) note_output(path);

  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (!status_known(status)) throw Error({path}, "cannot write it: " + failure.message());
  if (path.ends_with('/')) throw Error({path}, "this is a folder's name, not a file's");
  const std::optional<int> descriptor = descriptor_named_by(path);
  is_direct_ = descriptor || (exists(status) && !is_regular_file(status));
  // To open /dev/stdout anew would wipe a file that it goes to.
  if (descriptor) file_ = stream_of(fcntl(*descriptor, F_DUPFD_CLOEXEC, 0));
  if (!is_direct_) file_ = stream_of(create_nameless(target_));
}

OutputFile::Stream OutputFile::stream_of(int descriptor) const {
  Stream stream(descriptor < 0 ? nullptr : fdopen(descriptor, "wb"), std::fclose);
  if (!stream) cannot_write(path_);
  return stream;
}

/// A pipe is opened late, since that waits for its reader.
std::FILE* OutputFile::stream() {
  if (!file_) file_ = stream_of(open(target_.c_str(), O_WRONLY | O_CLOEXEC));
  return file_.get();
}

void OutputFile::write(std::string_view bytes) {
  if (is_direct_) std::fflush(stdout);  // it may be the same stream
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, stream()) != 1) {
    cannot_write(path_);
  }
}

void OutputFile::commit(std::string_view last_bytes) {
  write(last_bytes);
  put_in_place();
  if (std::fclose(file_.release()) != 0) cannot_write(path_);
}

int OutputFile::release() {
  put_in_place();
  const int descriptor = fcntl(fileno(file_.get()), F_DUPFD_CLOEXEC, 0);
  if (descriptor < 0) cannot_write(path_);
  file_.reset();
  return descriptor;
}

void OutputFile::put_in_place() {
  if (std::fflush(stream()) != 0) cannot_write(path_);
  if (is_direct_) return;
  const int file = fileno(file_.get());
  if (fsync(file) != 0) cannot_write(path_);
  if (give_name(file, target_)) return;

  const PassingName name(target_);
  copy_permissions(target_, file);
  if (!give_name(file, name.path())) copy_to(name.path());
  if (!may_replace_ && access(target_.c_str(), F_OK) == 0) {
    throw Error({path_}, "something else has made this file meanwhile, so it is not replaced");
  }
  if (std::rename(name.path().c_str(), target_.c_str()) != 0) cannot_write(path_);
}

void OutputFile::copy_to(const std::string& name) {
  const bool replaces = access(target_.c_str(), F_OK) == 0;
  const Stream nameless = std::exchange(file_, stream_of(create(name, replaces ? 0600 : 0666)));
  copy_permissions(target_, fileno(file_.get()));
  std::string bytes(std::size_t{1} << 16, '\0');
  off_t offset = 0;
  while (const ssize_t count = pread(fileno(nameless.get()), bytes.data(), bytes.size(), offset)) {
    if (count < 0) cannot_write(path_);
    write(std::string_view(bytes).substr(0, count));
    offset += count;
  }
  if (std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0) cannot_write(path_);
}

std::unique_ptr<OutputFile> open_output(const std::string& path, FileRole role, bool force) {
  return path.empty() ? nullptr : std::make_unique<OutputFile>(path, role, force);
}

void write_report(const std::string& path, std::string_view bytes) {
  OutputFile(path, FileRole::artifact).commit(bytes);
}

void make_folder(const std::string& path) {
  std::error_code failure;
  // Another shard may remove an empty parent just then.
  for (int tries = 0; tries < 3; ++tries) {
    fs::create_directories(path, failure);
    if (!failure) return;
  }
  throw Error({path}, "cannot make this folder: " + failure.message());
}

std::optional<int> descriptor_named_by(const std::string& path) {
  const fs::path file = resolve_links(path);
  if (file.parent_path() != "/proc/" + std::to_string(getpid()) + "/fd") return std::nullopt;
  const std::optional<std::int64_t> number = parse_integer(file.filename().string());
  return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

bool is_standard_output(const std::string& path) { return is_open_as(path, STDOUT_FILENO); }
bool is_standard_error(const std::string& path) { return is_open_as(path, STDERR_FILENO); }

bool is_read_only(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return false;
  return (status.st_mode & S_IWUSR) == 0 || (access(path.c_str(), W_OK) != 0 && errno == EACCES);
}

void cannot_write(const std::string& path) {
  if (errno == ENOSPC || errno == EDQUOT) throw Error({path}, "cannot write it: the disk is full");
  if (errno == ENOENT) throw Error({path}, "cannot write it: its folder does not exist");
  throw Error({path}, std::string("cannot write it: ") + std::strerror(errno));
}

}  // namespace retap::inline base
