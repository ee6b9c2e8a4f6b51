#include "games/fresh_home.hpp"

#include <cstdlib>
#include <filesystem>

#include "games/descriptor.hpp"

namespace retap {
namespace {

namespace fs = std::filesystem;

/// Links are copied as what they point to, so that the game cannot write through them. The copy is
/// writable even if the pattern is not.
void copy_home(const fs::path& pattern, const fs::path& home) {
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(pattern, fs::directory_options::follow_directory_symlink)) {
    const fs::path copy = home / entry.path().lexically_relative(pattern);
    if (entry.is_directory()) {
      if (fs::equivalent(entry, home)) throw Error({pattern}, "--home holds the temporary folder");
      fs::create_directory(copy);
    } else if (entry.is_regular_file()) {
      fs::copy_file(entry, copy);
      fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
    }
  }
}

}  // namespace

FreshHome::FreshHome(const std::string& pattern) {
  std::error_code no_folder;
  path_ = fs::temp_directory_path(no_folder) / "retap-home-XXXXXX";
  if (no_folder) throw Error("cannot use the temporary folder: " + no_folder.message());
  path_ = fs::absolute(path_);
  or_cannot(mkdtemp(path_.data()) != nullptr ? 0 : -1, "make the home folder " + path_);
  try {
    if (!pattern.empty()) copy_home(pattern, path_);
  } catch (const fs::filesystem_error& error) {
    remove();
    throw Error({pattern}, "cannot copy this home folder: " + error.code().message());
  } catch (const Error&) {
    remove();
    throw;
  }
}

std::map<std::string, std::string> FreshHome::environment() const {
  std::map<std::string, std::string> variables{{"HOME", path_},
                                               {"XDG_CACHE_HOME", path_ + "/.cache"},
                                               {"XDG_CONFIG_HOME", path_ + "/.config"},
                                               {"XDG_DATA_HOME", path_ + "/.local/share"},
                                               {"XDG_STATE_HOME", path_ + "/.local/state"}};
  // The key to the user's display stays in the real home.
  const char* home = std::getenv("HOME");
  if (home != nullptr && std::getenv("XAUTHORITY") == nullptr) {
    variables["XAUTHORITY"] = fs::path(home) / ".Xauthority";
  }
  return variables;
}

void FreshHome::remove() const {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

BorrowedHome::BorrowedHome(const std::string& pattern) : home_(pattern) {
  for (const auto& [name, value] : home_.environment()) {
    const char* before = std::getenv(name.c_str());
    replaced_[name] = before != nullptr ? std::optional<std::string>(before) : std::nullopt;
    setenv(name.c_str(), value.c_str(), 1);
  }
}

BorrowedHome::~BorrowedHome() {
  for (const auto& [name, value] : replaced_) {
    value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  }
}

}  // namespace retap
