#include "base/command_files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "base/file_kind.hpp"
#include "base/output_file.hpp"
#include "retap/error.hpp"
#include "support/names.hpp"

namespace retap::inline base {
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

namespace fs = std::filesystem;

constexpr std::size_t kBytesToTellBy = std::size_t{64} << 10;

/// Not through `InputFile`, which would make it an input.
std::string start_of(const std::string& path) {
  std::string start(kBytesToTellBy, '\0');
  std::ifstream file(path, std::ios::binary);
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  return start;
}

bool is_named(const std::string& path, std::string_view extension) {
  return lower_case(path).ends_with(extension) ||
         lower_case(resolve_links(path)).ends_with(extension);
}

/// What the file is, if that is something that this role spares; else null.
const char* spared_kind(const std::string& path, FileRole role) {
  const std::string start = start_of(path);
  if (starts_as_take(start) || (!start.empty() && is_named(path, ".take"))) return "a take";
  // An export may be written again, and a game's output may start with any word.
  if ((role == FileRole::report || role == FileRole::script) && starts_as_text_take(start)) {
    return "a take in text";
  }
  if (role != FileRole::report && role != FileRole::exported) return nullptr;
  if (is_named(path, ".retap") || starts_as_script(start)) return "a script";
  return start.starts_with("\177ELF") ? "a program" : nullptr;
}

void check_use(const std::string& path, bool force) {
  const FileUse use = use_of(path);
  if (use == FileUse::output) {
    throw Error({path},
                "two of this command's outputs would be this one file; choose another name");
  }
  if (use == FileUse::none || (use == FileUse::converted_input && force)) return;
  throw Error({path}, fmt::format("this command reads this file; choose another name{}",
                                  use == FileUse::input ? "" : ", or replace it with --force"));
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

void check_output(const std::string& path, FileRole role, bool force) {
  if (path.empty()) throw Error("the name of the file to write is empty");
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  if (is_directory(status)) throw Error({path}, "this is a folder, not a file");
  if (is_character_file(status) || descriptor_named_by(path)) return;  // nothing is replaced
  if (role == FileRole::report && is_named(path, ".retap")) {
    throw Error({path}, "this is a script's name; give the report a file of its own");
  }
  if (role != FileRole::snapshot) check_use(path, force);
  if (!is_regular_file(status)) return;

  if (is_read_only(path)) throw Error({path}, "the file is read-only, so it is not replaced");
  if (is_standard_output(path) || is_standard_error(path)) {
    throw Error({path}, "what this command prints goes to this file too; choose another name");
  }
  const bool can_force = role == FileRole::take || role == FileRole::exported;
  if (can_force && force) return;
  if (const char* kind = spared_kind(path, role)) {
    throw Error({path}, fmt::format("this is {}; choose another name{}", kind,
                                    can_force ? ", or replace it with --force" : ""));
  }
  if (role == FileRole::take || (role == FileRole::script && !force)) {
    throw Error({path}, "the file exists; choose another name, or replace it with --force");
  }
}

}  // namespace retap::inline base
