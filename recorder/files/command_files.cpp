#include "files/command_files.hpp"

#include <sys/stat.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>

namespace retap {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;

using Inode = std::pair<dev_t, ino_t>;

std::optional<Inode> inode_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return Inode{status.st_dev, status.st_ino};
}

class FileSet {
 public:
  void add(const std::string& path) {
    const std::optional<Inode> inode = inode_of(path);
    if (has(inode)) return;
    const std::string& resolved = *paths_.insert(resolve_links(path)).first;
    if (inode) inodes_[*inode] = resolved;
  }

  [[nodiscard]] bool has(const std::string& resolved, const std::optional<Inode>& inode) const {
    return paths_.contains(resolved) || has(inode);
  }

 private:
  /// The number of a file that has been deleted since may be another's now.
  [[nodiscard]] bool has(const std::optional<Inode>& inode) const {
    const auto found = inode ? inodes_.find(*inode) : inodes_.end();
    return found != inodes_.end() && inode_of(found->second) == inode;
  }

  std::set<std::string> paths_;
  std::map<Inode, std::string> inodes_;
};

struct NotedFiles {
  FileSet inputs;
  FileSet converted;
  FileSet outputs;
};

std::mutex noted_mutex;
std::optional<NotedFiles> noted;

void note(FileSet NotedFiles::*set, const std::string& path) {
  const std::lock_guard lock(noted_mutex);
  if (noted && !path.empty()) (*noted.*set).add(path);
}

}  // namespace

CommandFiles::CommandFiles() { noted.emplace(); }
CommandFiles::~CommandFiles() { noted.reset(); }

void note_input(const std::string& path) { note(&NotedFiles::inputs, path); }
void note_converted_input(const std::string& path) { note(&NotedFiles::converted, path); }
void note_output(const std::string& path) { note(&NotedFiles::outputs, path); }

void note_input_folder(const std::string& folder) {
  std::error_code reported_by_its_reader;
  const auto options = fs::directory_options::follow_directory_symlink |
                       fs::directory_options::skip_permission_denied;
  for (fs::recursive_directory_iterator entry(folder, options, reported_by_its_reader);
       entry != end(entry); entry.increment(reported_by_its_reader)) {
    if (entry->is_regular_file(reported_by_its_reader)) note_input(entry->path());
  }
}

FileUse use_of(const std::string& path) {
  const std::lock_guard lock(noted_mutex);
  if (!noted) return FileUse::none;
  const std::string resolved = resolve_links(path);
  const std::optional<Inode> inode = inode_of(path);
  if (noted->outputs.has(resolved, inode)) return FileUse::output;
  if (noted->converted.has(resolved, inode)) return FileUse::converted_input;
  return noted->inputs.has(resolved, inode) ? FileUse::input : FileUse::none;
}

std::string resolve_links(const std::string& path) {
  std::error_code failure;
  fs::path file = fs::absolute(path, failure);
  for (int links = 0; links < kMostLinks; ++links) {
    if (!file.has_filename() || file.filename() == ".") file = file.parent_path();
    const fs::path folder = fs::weakly_canonical(file.parent_path(), failure);
    if (failure) break;
    file = folder / file.filename();
    if (folder.string().starts_with("/proc/") && folder.filename() == "fd") break;
    const fs::path target = fs::read_symlink(file, failure);
    if (failure) break;
    file = folder / target;
  }
  return file;
}

}  // namespace retap
