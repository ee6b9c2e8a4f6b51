#include "games/fresh_home.hpp"

#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <optional>
#include <sstream>

#include "base/system.hpp"
#include "integrations/home/user_database.hpp"
#include "retap/error.hpp"

namespace retap::inline games {
namespace {

namespace fs = std::filesystem;

using Variables = std::map<std::string, std::string>;

/// Links are copied as what they point to, so that the game cannot write through them. The copy is
/// writable even if the template is not.
void copy_home(const fs::path& template_folder, const fs::path& home) try {
  if (template_folder.empty()) return;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(
           template_folder, fs::directory_options::follow_directory_symlink)) {
    const fs::path copy = home / entry.path().lexically_relative(template_folder);
    if (entry.is_directory()) {
      if (fs::equivalent(entry, home.parent_path())) {
        throw Error({template_folder}, "--home holds the temporary folder");
      }
      fs::create_directory(copy);
    } else if (entry.is_regular_file()) {
      fs::copy_file(entry, copy);
      fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
    }
  }
} catch (const fs::filesystem_error& error) {
  throw Error({template_folder}, "cannot copy this home folder: " + error.code().message());
}

/// A search path such as `XDG_DATA_DIRS`. The user's own settings are in the hidden folders of the
/// home; any other folder may be where the game is installed.
std::string moved_search_path(const std::string& folders, const std::string& real_home,
                              const std::string& home) {
  std::string moved;
  std::istringstream list(folders);
  for (std::string folder; std::getline(list, folder, ':');) {
    if (folder.starts_with(real_home + "/.")) folder.replace(0, real_home.size(), home);
    moved += (moved.empty() ? "" : ":") + folder;
  }
  return moved;
}

/// `XDG_RUNTIME_DIR` is not among them, since it holds the sockets of the display and the sound.
Variables variables_for(const std::string& home) {
  Variables variables{{"HOME", home},
                      {kFreshHomeVariable, home},
                      {"XDG_CACHE_HOME", home + "/.cache"},
                      {"XDG_CONFIG_HOME", home + "/.config"},
                      {"XDG_DATA_HOME", home + "/.local/share"},
                      {"XDG_STATE_HOME", home + "/.local/state"}};
  static const Variables only_if_set{
      {"XDG_BIN_HOME", "/.local/bin"},     {"XDG_DESKTOP_DIR", "/Desktop"},
      {"XDG_DOCUMENTS_DIR", "/Documents"}, {"XDG_DOWNLOAD_DIR", "/Downloads"},
      {"XDG_MUSIC_DIR", "/Music"},         {"XDG_PICTURES_DIR", "/Pictures"},
      {"XDG_PUBLICSHARE_DIR", "/Public"},  {"XDG_TEMPLATES_DIR", "/Templates"},
      {"XDG_VIDEOS_DIR", "/Videos"}};
  for (const auto& [name, folder] : only_if_set) {
    if (std::getenv(name.c_str()) != nullptr) variables[name] = home + folder;
  }

  const char* real_home = std::getenv("HOME");
  if (real_home == nullptr) return variables;
  for (const char* name : {"XDG_CONFIG_DIRS", "XDG_DATA_DIRS"}) {
    if (const char* folders = std::getenv(name)) {
      variables[name] = moved_search_path(folders, real_home, home);
    }
  }
  // The key to the user's display stays in the real home.
  if (std::getenv("XAUTHORITY") == nullptr) {
    variables["XAUTHORITY"] = std::string(real_home) + "/.Xauthority";
  }
  return variables;
}

/// It has one path for all runs, since a class and the libraries that a game links may remember
/// that. Most runs leave it empty for the next.
std::string refreshed_own_home(const std::string& template_folder) {
  std::string home = folder_of_this_process();
  std::error_code unreadable;
  if (!fs::is_empty(home, unreadable)) {
    remove_tree(home);
    home = folder_of_this_process();
  }
  copy_home(template_folder, home);
  return home;
}

struct OwnHome {
  std::mutex mutex;
  int games = 0;
  std::map<std::string, std::optional<std::string>> replaced;
};

OwnHome& own_home() {
  static auto* const home = new OwnHome;
  return *home;
}

}  // namespace

FreshHome::FreshHome(const std::string& template_folder) { copy_home(template_folder, path()); }

Variables FreshHome::environment() const { return variables_for(path()); }

BorrowedHome::BorrowedHome(const GameSpec& game, const std::string& template_folder)
    : is_borrowed_(game.kind->shares_process) {
  if (!is_borrowed_) return;
  OwnHome& home = own_home();
  const std::lock_guard lock(home.mutex);
  // A copy of this process has not its original's games.
  if (home.games > 0 && get_variable("HOME") != folder_of_this_process()) home.games = 0;
  if (home.games == 0) {
    link_user_database();
    for (const auto& [name, value] : variables_for(refreshed_own_home(template_folder))) {
      home.replaced[name] = get_variable(name);
      set_variable(name, value);
    }
  }
  ++home.games;
}

BorrowedHome::~BorrowedHome() {
  OwnHome& home = own_home();
  const std::lock_guard lock(home.mutex);
  if (!is_borrowed_ || --home.games > 0) return;
  for (const auto& [name, value] : home.replaced) set_variable(name, value);
  home.replaced.clear();
}

}  // namespace retap::inline games
