#include "base/input_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "base/command_files.hpp"
#include "retap/error.hpp"

namespace retap::inline base {
namespace {

[[noreturn]] void cannot_read(const std::string& path) {
  throw Error({path}, errno == ENOENT ? "no such file"
                                      : std::string("cannot read it: ") + std::strerror(errno));
}

}  // namespace

InputFile::InputFile(const std::string& path) : path_(path), file_(nullptr, std::fclose) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) cannot_read(path);
  if (S_ISDIR(status.st_mode)) throw Error({path}, "this is a folder, not a file");
  if (!S_ISREG(status.st_mode)) {
    throw Error({path}, "this is a pipe or a device; save its content to a file first");
  }
  size_ = status.st_size;
  file_.reset(std::fopen(path.c_str(), "rbe"));
  if (!file_) cannot_read(path);
  note_input(path);
}

std::size_t InputFile::read(std::uint64_t offset, std::span<char> bytes) {
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t count = pread(fileno(file_.get()), bytes.data() + filled, bytes.size() - filled,
                                static_cast<off_t>(offset + filled));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) cannot_read(path_);
    if (count > 0) filled += count;
  }
  return filled;
}

std::string InputFile::read(std::uint64_t offset, std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(read(offset, bytes));
  return bytes;
}

LineReader::LineReader(const std::string& path)
    : file_(path), buffer_(std::min<std::uint64_t>(file_.size() + 1, 1 << 16)) {
  refill();
  if (unread_.starts_with("\xff\xfe") || unread_.starts_with("\xfe\xff")) {
    throw Error({path}, "this is UTF-16 text; save it as UTF-8");
  }
  if (unread_.starts_with("\xef\xbb\xbf")) unread_.remove_prefix(3);
  const std::size_t carriage_return = unread_.find('\r');
  if (unread_.find('\n') == std::string_view::npos && carriage_return < unread_.size() - 1) {
    line_end_ = '\r';
  }
}

std::optional<std::string_view> LineReader::next() {
  do {
    const std::size_t length = unread_.find(line_end_);
    if (length != std::string_view::npos) return take(length);
  } while (unread_.size() <= kMaxLineBytes + 1 && refill());
  if (unread_.empty()) return std::nullopt;
  return take(unread_.size());
}

Place LineReader::place() const { return {file_.path(), line_}; }

bool LineReader::refill() {
  const std::size_t kept = unread_.size();
  if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
  if (kept == buffer_.size()) buffer_.resize(2 * kept);
  const std::size_t count = file_.read(offset_, std::span(buffer_).subspan(kept));
  offset_ += count;
  unread_ = {buffer_.data(), kept + count};
  plain_ = std::ranges::none_of(std::array{'\0', '\x1b', '\xa0'}, [this](char byte) {
    return unread_.find(byte) != std::string_view::npos;
  });
  return count > 0;
}

std::string_view LineReader::take(std::size_t length) {
  std::string_view line = unread_.substr(0, length);
  unread_.remove_prefix(std::min(length + 1, unread_.size()));
  ++line_;
  while (line.ends_with('\r')) line.remove_suffix(1);
  if (!plain_ && line.find('\0') != std::string_view::npos) {
    throw Error(place(), "a zero byte: this is binary data or UTF-16, not UTF-8 text");
  }
  if (line.size() > kMaxLineBytes) throw Error(place(), "this line is over the limit of 1 MiB");
  return line;
}

}  // namespace retap::inline base
