#include "base/background_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <utility>

#include "base/output_file.hpp"

namespace retap::inline base {
namespace {

int write_fully(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return errno;
    if (count > 0) bytes.remove_prefix(count);
  }
  return 0;
}

}  // namespace

BackgroundFile::BackgroundFile(const std::string& path, bool overwrite)
    : descriptor_(OutputFile(path, FileRole::take, overwrite).release()),
      thread_([this] { write_until_closed(); }) {}

int BackgroundFile::append(std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  if (failure_ == 0 && !bytes.empty()) {
    queued_ += bytes;
    changed_.notify_one();
  }
  return failure_;
}

int BackgroundFile::close() {
  if (!thread_.joinable()) return failure_;
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_one();
  thread_.join();
  const bool synced = fsync(descriptor_) == 0 || errno == EINVAL;  // a pipe cannot be synced
  if (failure_ == 0 && !synced) failure_ = errno;
  if (::close(descriptor_) != 0 && failure_ == 0) failure_ = errno;
  return failure_;
}

void BackgroundFile::write_until_closed() {
  // A limit on file size or a closed pipe then fails the write, instead of killing the process.
  sigset_t signals;
  sigfillset(&signals);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  std::unique_lock lock(mutex_);
  while (failure_ == 0) {
    changed_.wait(lock, [this] { return closing_ || !queued_.empty(); });
    if (queued_.empty()) return;
    const std::string bytes = std::exchange(queued_, {});
    lock.unlock();
    const int failure = write_fully(descriptor_, bytes);
    lock.lock();
    failure_ = failure;
  }
}

}  // namespace retap::inline base
