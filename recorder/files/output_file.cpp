#include "files/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>
#include <utility>

#include "retap/error.hpp"
#include "take/magic.hpp"

namespace retap {

void cannot_write(const std::string& path) {
  if (errno == ENOSPC || errno == EDQUOT) throw Error({path}, "cannot write it: the disk is full");
  if (errno == ENOENT) throw Error({path}, "cannot write it: its folder does not exist");
  throw Error({path}, std::string("cannot write it: ") + std::strerror(errno));
}

void refuse_to_overwrite(const std::string& path) {
  std::error_code unreadable;
  if (std::filesystem::is_regular_file(path, unreadable)) {
    throw Error({path}, "the file exists; choose another name, or replace it with --force");
  }
}

bool holds_input(const std::string& path, const std::string& being_read) {
  std::error_code missing;
  return is_take(path) || std::filesystem::equivalent(path, being_read, missing);
}

OutputFile::OutputFile(const std::string& path, bool overwrite)
    : path_(path), overwrite_(overwrite) {
  if (path.empty()) throw Error("the name of the file to write is empty");
  if (!overwrite) refuse_to_overwrite(path);
  std::error_code missing;
  const std::filesystem::file_status status = std::filesystem::status(path, missing);
  if (exists(status) && !is_regular_file(status)) {
    file_ = std::fopen(path.c_str(), "wbe");
  } else {
    std::filesystem::path target =
        exists(status) ? std::filesystem::canonical(path).string() : path;
    target_ = target;
    temporary_ = target.replace_filename(".retap-" + std::to_string(std::random_device()()));
    file_ = std::fopen(temporary_.c_str(), "wbxe");
  }
  if (file_ == nullptr) cannot_write(path);
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_) != 1) cannot_write(path_);
}

void OutputFile::commit() {
  if (std::fflush(file_) != 0) cannot_write(path_);
  if (!temporary_.empty() && fsync(fileno(file_)) != 0) cannot_write(path_);
  if (std::fclose(std::exchange(file_, nullptr)) != 0) cannot_write(path_);
  if (temporary_.empty()) return;
  if (!overwrite_) refuse_to_overwrite(path_);
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) cannot_write(path_);
  temporary_.clear();
}

void write_report(const std::string& path, std::string_view bytes) {
  if (is_take(path)) throw Error({path}, "this is a take, which a report never replaces");
  OutputFile file(path, true);
  file.write(bytes);
  file.commit();
}

}  // namespace retap
